//! `System.Random`.

use std::hash::{BuildHasher, RandomState};

/// Knuth's subtractive generator. A seed gives the same sequence as in .NET.
#[derive(Clone, Debug)]
pub struct Random {
    state: [i32; 56],
    position: usize,
}

impl Default for Random {
    fn default() -> Self {
        Self::with_seed(RandomState::new().hash_one(0) as i32)
    }
}

impl Random {
    pub fn with_seed(seed: i32) -> Self {
        let mut state = [0; 56];
        state[55] = 161_803_398 - seed.saturating_abs();
        let (mut previous, mut current) = (state[55], 1);
        for i in 1..55 {
            state[21 * i % 55] = current;
            (previous, current) = (current, Self::difference(previous, current));
        }
        for _ in 0..4 {
            for i in 1..56 {
                state[i] = Self::difference(state[i], state[1 + (i + 30) % 55]);
            }
        }
        Self { state, position: 0 }
    }

    fn difference(a: i32, b: i32) -> i32 {
        let difference = a.wrapping_sub(b);
        if difference < 0 {
            difference + i32::MAX
        } else {
            difference
        }
    }

    pub fn next_i32(&mut self) -> i32 {
        self.position = self.position % 55 + 1;
        let partner = self.state[(self.position + 20) % 55 + 1];
        let value = Self::difference(self.state[self.position], partner).min(i32::MAX - 1);
        self.state[self.position] = value;
        value
    }

    pub fn next_f64(&mut self) -> f64 {
        f64::from(self.next_i32()) * (1.0 / f64::from(i32::MAX))
    }

    pub fn next_f32(&mut self) -> f32 {
        loop {
            let value = self.next_f64() as f32;
            if value < 1.0 {
                return value;
            }
        }
    }

    pub fn next_below(&mut self, max: i32) -> i32 {
        self.next_between(0, max)
    }

    /// From `min` up to but not including `max`.
    pub fn next_between(&mut self, min: i32, max: i32) -> i32 {
        assert!(min <= max, "min is greater than max");
        let range = max.abs_diff(min);
        let sample = if range <= i32::MAX as u32 {
            self.next_f64()
        } else {
            let magnitude = f64::from(self.next_i32());
            let signed = if self.next_i32() & 1 == 0 {
                -magnitude
            } else {
                magnitude
            };
            (signed + f64::from(i32::MAX - 1)) / f64::from(u32::MAX - 2)
        };
        min.wrapping_add_unsigned((sample * f64::from(range)) as u32)
    }

    pub fn next_i64_between(&mut self, min: i64, max: i64) -> i64 {
        assert!(min <= max, "min is greater than max");
        let range = max.abs_diff(min);
        if range <= 1 {
            return min;
        }
        loop {
            let [low, middle, high] = [22, 22, 20].map(|bits| self.next_below(1 << bits) as u64);
            let value = (low | (middle << 22) | (high << 44)) >> (range - 1).leading_zeros();
            if value < range {
                return min.wrapping_add_unsigned(value);
            }
        }
    }

    pub fn next_bytes(&mut self, buffer: &mut [u8]) {
        buffer.fill_with(|| self.next_i32() as u8);
    }

    pub fn choose_items<T: Clone>(&mut self, choices: &[T], count: usize) -> Vec<T> {
        let choose = |_| choices[self.next_below(choices.len() as i32) as usize].clone();
        (0..count).map(choose).collect()
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        for i in 0..values.len().saturating_sub(1) {
            let other = self.next_between(i as i32, values.len() as i32);
            values.swap(i, other as usize);
        }
    }
}
