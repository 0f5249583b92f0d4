//! `System.Numerics.Complex`, with .NET's formulas, so that results round alike.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Complex {
    pub re: f64,
    pub im: f64,
}

impl Complex {
    pub const fn new(re: f64, im: f64) -> Self {
        Self { re, im }
    }

    pub fn from_polar(magnitude: f64, phase: f64) -> Self {
        Self::new(magnitude * phase.cos(), magnitude * phase.sin())
    }

    pub fn magnitude(self) -> f64 {
        self.re.hypot(self.im)
    }

    pub fn phase(self) -> f64 {
        self.im.atan2(self.re)
    }

    pub fn conjugate(self) -> Self {
        Self::new(self.re, -self.im)
    }

    pub fn exp(self) -> Self {
        Self::from_polar(self.re.exp(), self.im)
    }

    pub fn ln(self) -> Self {
        Self::new(self.magnitude().ln(), self.phase())
    }

    pub fn sqrt(self) -> Self {
        let Self { re, im } = self;
        if im == 0.0 {
            let root = re.abs().sqrt();
            return if re < 0.0 {
                Self::new(0.0, root)
            } else {
                Self::new(root, 0.0)
            };
        }
        let larger = ((self.magnitude() + re.abs()) * 0.5).sqrt();
        if re >= 0.0 {
            Self::new(larger, im / (2.0 * larger))
        } else {
            Self::new(im.abs() / (2.0 * larger), larger.copysign(im))
        }
    }

    pub fn powc(self, power: Self) -> Self {
        if power == Self::default() {
            return Self::new(1.0, 0.0);
        }
        if self == Self::default() {
            return Self::default();
        }
        let (rho, theta) = (self.magnitude(), self.phase());
        let magnitude = rho.powf(power.re) * (-power.im * theta).exp();
        Self::from_polar(magnitude, power.re * theta + power.im * rho.ln())
    }
}

impl std::ops::Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.re + other.re, self.im + other.im)
    }
}

impl std::ops::Sub for Complex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.re - other.re, self.im - other.im)
    }
}

impl std::ops::Neg for Complex {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.re, -self.im)
    }
}

impl std::ops::Mul for Complex {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(
            self.re * other.re - self.im * other.im,
            self.im * other.re + self.re * other.im,
        )
    }
}

impl std::ops::Mul<f64> for Complex {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.re * factor, self.im * factor)
    }
}

impl std::ops::Div for Complex {
    type Output = Self;

    /// Smith's formula, which avoids overflow.
    fn div(self, other: Self) -> Self {
        let (a, b, c, d) = (self.re, self.im, other.re, other.im);
        if d.abs() < c.abs() {
            let ratio = d / c;
            Self::new(a + b * ratio, b - a * ratio) / (c + d * ratio)
        } else {
            let ratio = c / d;
            Self::new(b + a * ratio, -a + b * ratio) / (d + c * ratio)
        }
    }
}

impl std::ops::Div<f64> for Complex {
    type Output = Self;

    fn div(self, divisor: f64) -> Self {
        if divisor == 0.0 {
            return Self::new(f64::NAN, f64::NAN);
        }
        Self::new(self.re / divisor, self.im / divisor)
    }
}

impl Text for Complex {
    fn text(&self) -> String {
        format!("<{}; {}>", self.re.text(), self.im.text())
    }
}

impl Format for Complex {
    fn format(&self, format: &str) -> String {
        format!("<{}; {}>", self.re.format(format), self.im.format(format))
    }
}
