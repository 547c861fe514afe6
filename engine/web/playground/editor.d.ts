/** The editor of a scene's text. The build makes it from `../editor`. */
export class Editor {
  constructor(host: HTMLElement);
  text: string;
  /** Marks a line, counted from 1, and scrolls to it. */
  showFault(line: number, message: string): void;
  clearFault(): void;
}
