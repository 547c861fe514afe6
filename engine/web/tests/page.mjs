// A player of the built playground, in chromium, with a mouse or with fingers.
import assert from "node:assert/strict";

export class Player {
  /** The questions that the page has asked, and the answer to the next. */
  questions = [];
  agrees = true;

  static async open(context, address, hasTouch) {
    const player = new Player();
    player.page = await context.newPage();
    player.page.setDefaultTimeout(30_000);
    player.page.on("pageerror", (error) => assert.fail(error));
    player.page.on("dialog", (dialog) => {
      player.questions.push(dialog.message());
      return player.agrees ? dialog.accept() : dialog.dismiss();
    });
    player.touch = hasTouch && (await context.newCDPSession(player.page));
    await player.page.goto(address);
    await player.runs(2);
    return player;
  }

  async steps() {
    return Number((await this.page.textContent("#status")).match(/\d+/)?.[0] ?? 0);
  }

  async runs(more) {
    const goal = (await this.steps()) + more;
    while ((await this.steps()) < goal) await this.page.waitForTimeout(50);
  }

  frames() {
    return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  async press(...names) {
    for (const name of names) {
      const button = this.page.getByRole("button", { name, exact: true });
      await (this.touch ? button.tap() : button.click());
      await this.frames();
    }
  }

  async onScreen([x, y]) {
    const [box, width] = [await this.page.locator("#world").boundingBox(), await this.page.evaluate(() => world.width)];
    return { x: box.x + (x * box.width) / width, y: box.y + (y * box.width) / width };
  }

  /** Puts the pointer down on the first of some cells, and takes it through the others. */
  async hold(...cells) {
    for (const [nth, cell] of cells.entries()) {
      const point = await this.onScreen(cell);
      if (this.touch) await this.touch.send("Input.dispatchTouchEvent", { type: nth ? "touchMove" : "touchStart", touchPoints: [point] });
      else await this.page.mouse.move(point.x, point.y).then(() => nth || this.page.mouse.down());
      await this.frames();
    }
  }

  async lift() {
    await (this.touch ? this.touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] }) : this.page.mouse.up());
    await this.frames();
  }

  async stroke(...cells) {
    await this.hold(...cells);
    await this.lift();
  }

  /** What a cell looks like: "air", "water", or else "solid". */
  async sees([x, y]) {
    const [red, , blue, alpha] = await this.page.evaluate(([x, y]) => [...world.getContext("2d").getImageData(x, y, 1, 1).data], [x, y]);
    return alpha === 0 ? "air" : blue > red + 80 ? "water" : "solid";
  }

  /** The name that the menu shows. */
  scene() {
    return this.page.evaluate(() => scene.selectedOptions[0].text);
  }

  async reload() {
    await this.page.waitForTimeout(500);
    await this.page.reload();
    await this.runs(2);
  }
}
