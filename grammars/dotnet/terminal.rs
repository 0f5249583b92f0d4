//! The console's colours and cursor.

use std::sync::Mutex;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ConsoleColor {
    #[default]
    Black,
    DarkBlue,
    DarkGreen,
    DarkCyan,
    DarkRed,
    DarkMagenta,
    DarkYellow,
    Gray,
    DarkGray,
    Blue,
    Green,
    Cyan,
    Red,
    Magenta,
    Yellow,
    White,
}

impl Text for ConsoleColor {
    fn text(&self) -> String {
        format!("{self:?}")
    }
}

/// The text's colour, or that behind it.
pub struct ConsoleLayer {
    first_code: u8,
    chosen: Mutex<ConsoleColor>,
}

pub static FOREGROUND: ConsoleLayer = ConsoleLayer {
    first_code: 30,
    chosen: Mutex::new(ConsoleColor::Gray),
};

pub static BACKGROUND: ConsoleLayer = ConsoleLayer {
    first_code: 40,
    chosen: Mutex::new(ConsoleColor::Black),
};

impl ConsoleLayer {
    pub fn colour(&self) -> ConsoleColor {
        *self.chosen.lock().unwrap()
    }

    pub fn paint(&self, colour: ConsoleColor) {
        *self.chosen.lock().unwrap() = colour;
        // A terminal has red and blue the other way round, and its bright colours 60 further on.
        let hue = [0, 4, 2, 6, 1, 5, 3, 7][colour as usize % 8];
        let code = self.first_code + hue + colour as u8 / 8 * 60;
        escape(&format!("{code}m"));
    }
}

pub fn reset_colours() {
    FOREGROUND.paint(ConsoleColor::Gray);
    BACKGROUND.paint(ConsoleColor::Black);
    escape("39;49m");
}

pub fn move_cursor(left: i32, top: i32) {
    escape(&format!("{};{}H", top + 1, left + 1));
}

pub fn is_on_terminal() -> bool {
    std::io::IsTerminal::is_terminal(&std::io::stdout())
}

pub fn escape(sequence: &str) {
    if is_on_terminal() {
        print!("\x1b[{sequence}");
    }
}
