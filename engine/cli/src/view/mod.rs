//! A window on a running world.

mod screen;
mod tools;

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use anyhow::{Result, anyhow};
use minifb::{InputCallback, Key, MouseButton, MouseMode, Window, WindowOptions};
use siltwater::{Clock, Focus, Rect, View, World};

use screen::{Overlays, Screen};
use tools::Tools;

const HELP: [&str; 2] = [
    "mouse paint/erase  0-9 C material  [ ] size  B body F fish X puff G bomb D pick",
    "arrows pan space pause N step S save O focus P V M H L W overlays A T statistics",
];
/// The most pixels that the world takes up, and the least width, which the help needs.
const LARGEST: [u32; 2] = [1200, 720];
const NARROWEST: u32 = 640;
/// The cells that an arrow key pans by in a frame.
const PAN: i32 = 8;
/// The side of the focus around the pointer.
const FOCUS: u32 = 160;

/// Commands are characters and not keys, so that they mean the same on any layout.
struct Keyboard(Sender<char>);

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        _ = self.0.send(char::from_u32(code).unwrap_or_default());
    }
}

struct Viewer<'a> {
    typed: Receiver<char>,
    world: World,
    tools: Tools,
    overlays: Overlays,
    paused: bool,
    /// Only what is near the pointer runs.
    follows: bool,
    notice: String,
    save_to: &'a Path,
}

pub fn view(world: World, save_to: &Path) -> Result<()> {
    let [width, height] = world.size();
    let zoom = (LARGEST[0] / width).min(LARGEST[1] / height).clamp(1, 8);
    let mut screen =
        Screen::new(Rect::new(0, 0, width.min(LARGEST[0]).max(NARROWEST.div_ceil(zoom)), height.min(LARGEST[1])), zoom);
    let [columns, rows] = screen.size();
    let mut window = Window::new("Siltwater", columns, rows, WindowOptions::default()).map_err(|error| {
        anyhow!("there is no display to open a window on ({error:?}); `siltwater run --gif FILE` needs none")
    })?;
    window.set_target_fps(60);
    let (keys, typed) = channel();
    window.set_input_callback(Box::new(Keyboard(keys)));
    let mut viewer = Viewer {
        typed,
        world,
        tools: Tools::default(),
        overlays: Overlays::default(),
        paused: false,
        follows: false,
        notice: String::new(),
        save_to,
    };
    let mut clock = Clock::default();
    let mut last_frame = Instant::now();
    while window.is_open() && !window.is_key_down(Key::Escape) {
        let pointer = window.get_mouse_pos(MouseMode::Discard).map(|(x, y)| screen.to_world([x, y]));
        if let Err(error) = viewer.obey(&window, pointer) {
            viewer.notice = error.to_string();
        }
        let pan =
            |less: Key, more: Key| PAN * (i32::from(window.is_key_down(more)) - i32::from(window.is_key_down(less)));
        screen.pan([pan(Key::Left, Key::Right), pan(Key::Up, Key::Down)], viewer.world.size());
        let elapsed = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        if !viewer.paused {
            viewer.world.advance(&mut clock, elapsed);
            if let Some(error) = viewer.world.step_error() {
                viewer.notice = error.to_string();
            }
        }
        screen.draw(&viewer.world, &viewer.overlays, &[&viewer.status(), HELP[0], HELP[1]])?;
        window.update_with_buffer(screen.pixels(), columns, rows)?;
    }
    Ok(())
}

impl Viewer<'_> {
    fn obey(&mut self, window: &Window, pointer: Option<[f32; 2]>) -> siltwater::Result<()> {
        while let Ok(key) = self.typed.try_recv() {
            match key.to_ascii_lowercase() {
                ' ' => self.paused = !self.paused,
                'n' => {
                    self.paused = true;
                    self.world.try_step()?;
                }
                's' => {
                    self.world.save(self.save_to)?;
                    self.notice = format!("saved {}", self.save_to.display());
                }
                'o' => {
                    self.follows = !self.follows;
                    self.world.set_focus(&[])?;
                }
                'p' => self.overlays.toggle(View::Pressure),
                'v' => self.overlays.toggle(View::Speed),
                'm' => self.overlays.toggle(View::Motion),
                'h' => self.overlays.toggle(View::Heat),
                'l' => self.overlays.toggle(View::Stress),
                'w' => self.overlays.toggle(View::Wind),
                'a' => self.overlays.awake = !self.overlays.awake,
                't' => self.overlays.times = !self.overlays.times,
                key => self.tools.press(key, &mut self.world, pointer)?,
            }
        }
        if let Some([x, y]) = pointer.filter(|_| self.follows).map(|at| at.map(|along| along as i32 - FOCUS as i32 / 2))
        {
            self.world.set_focus(&[Focus::new(Rect::new(x, y, FOCUS, FOCUS))])?;
        }
        let [paints, erases] = [MouseButton::Left, MouseButton::Right].map(|button| window.get_mouse_down(button));
        self.tools.drag(&mut self.world, pointer.filter(|_| paints || erases), erases)
    }

    fn status(&self) -> String {
        let pace = if self.paused { "paused" } else { "running" };
        format!("step {} {pace}  {}  {}", self.world.steps(), self.tools.describe(&self.world), self.notice)
    }
}
