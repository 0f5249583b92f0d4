//! `System.Version`.

/// The parts that were not given are -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: i32,
    pub minor: i32,
    pub build: i32,
    pub revision: i32,
}

impl Version {
    pub fn of_parts(parts: &[i32]) -> Self {
        assert!(parts.iter().all(|&part| part >= 0), "negative version");
        let part = |index: usize| parts.get(index).copied().unwrap_or(-1);
        Self {
            major: part(0),
            minor: part(1),
            build: part(2),
            revision: part(3),
        }
    }

    pub fn parse_version(text: &str) -> Result<Self, Exception> {
        if !(2..=4).contains(&text.split('.').count()) {
            let message = "Version string portion was too short or too long. (Parameter 'input')";
            return Err(Exception::new(&ARGUMENT_EXCEPTION, message));
        }
        let parts = text.split('.').map(|part| match part.trim().parse() {
            Ok(number @ 0..) => Ok(number),
            _ => {
                let message = format!("The input string '{part}' was not in a correct format.");
                Err(Exception::new(&FORMAT_EXCEPTION, message))
            }
        });
        Ok(Self::of_parts(&parts.collect::<Result<Vec<_>, _>>()?))
    }

    pub fn first_parts(self, count: usize) -> String {
        let parts = [self.major, self.minor, self.build, self.revision];
        let given = parts.into_iter().take(count).take_while(|&part| part >= 0);
        Vec::from_iter(given.map(|part| part.to_string())).join(".")
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&self.first_parts(4))
    }
}

impl Text for Version {
    fn text(&self) -> String {
        self.to_string()
    }
}
