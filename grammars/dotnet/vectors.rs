//! The vectors of `System.Numerics`, with .NET's order of operations, so that they round alike.

macro_rules! vector_operator {
    ($name:ident, $operator:ident, $method:ident) => {
        impl std::ops::$operator for $name {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.zip_parts(other, std::ops::$operator::$method)
            }
        }

        impl std::ops::$operator<f32> for $name {
            type Output = Self;

            fn $method(self, other: f32) -> Self {
                self.zip_parts(Self::splat(other), std::ops::$operator::$method)
            }
        }
    };
}

macro_rules! vector {
    ($name:ident { $($part:ident),+ }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name {
            $(pub $part: f32),+
        }

        impl $name {
            pub const fn new($($part: f32),+) -> Self {
                Self { $($part),+ }
            }

            pub const fn splat(value: f32) -> Self {
                Self { $($part: value),+ }
            }

            pub fn map_parts(self, change: impl Fn(f32) -> f32) -> Self {
                Self { $($part: change(self.$part)),+ }
            }

            pub fn zip_parts(self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
                Self { $($part: join(self.$part, other.$part)),+ }
            }

            pub fn dot(self, other: Self) -> f32 {
                [$(self.$part * other.$part),+].into_iter().sum()
            }

            pub fn length_squared(self) -> f32 {
                self.dot(self)
            }

            pub fn length(self) -> f32 {
                self.length_squared().sqrt()
            }

            pub fn normalize(self) -> Self {
                self / self.length()
            }

            pub fn lerp(self, other: Self, amount: f32) -> Self {
                self.zip_parts(other, |a, b| a.mul_add(1.0 - amount, b * amount))
            }

            pub fn reflect(self, normal: Self) -> Self {
                let factor = -2.0 * self.dot(normal);
                self.zip_parts(normal, |part, normal| factor.mul_add(normal, part))
            }
        }

        vector_operator!($name, Add, add);
        vector_operator!($name, Sub, sub);
        vector_operator!($name, Mul, mul);
        vector_operator!($name, Div, div);

        impl std::ops::Neg for $name {
            type Output = Self;

            fn neg(self) -> Self {
                self.map_parts(|part| -part)
            }
        }

        impl Text for $name {
            fn text(&self) -> String {
                format!("<{}>", [$(self.$part.text()),+].join(", "))
            }
        }

        impl Format for $name {
            fn format(&self, format: &str) -> String {
                format!("<{}>", [$(self.$part.format(format)),+].join(", "))
            }
        }
    };
}

vector!(Vector2 { x, y });

vector!(Vector3 { x, y, z });

pub fn cross(a: Vector3, b: Vector3) -> Vector3 {
    Vector3::new(
        a.y * b.z - a.z * b.y,
        a.z * b.x - a.x * b.z,
        a.x * b.y - a.y * b.x,
    )
}
