"""A model-written C# project with half a port beside it, for the tests of `adopt` and `review`."""

import subprocess

from support.porting import csproj, write_files
from support.tools import require

METER = """\
using System;

namespace Grid;

public enum Phase { Single = 1, Triple = 3 }

public class Meter
{
    public const int MaxLoad = 4000;
    private double mLoad;
    private double mPeak;
    private int mTicks;

    public Meter(string label) { Label = label; }

    public string Label { get; set; }
    public int Serial { get; set; }
    public int Floor { get; set; }

    public double Raise(double amount)
    {
        if (amount < 0) throw new ArgumentException("the amount is negative");
        Audit.Note(amount);
        return Math.Max(mLoad, amount);
    }

    public double Peak(double sample)
    {
        if (sample > 9000) throw new ArgumentException("the sample is too high");
        Audit.Note(sample);
        return Math.Max(mPeak, sample);
    }

    public double Widest(double left, double right)
    {
        if (left > right) throw new ArgumentException("the bounds are crossed");
        Audit.Note(left);
        return Math.Max(left, right);
    }

    public int Header(int version) => version * 256 + 0x4C;

    public int Cost(int units) => units * 17 + 5;

    public double Lowest(double first, double second)
    {
        Audit.Note(first);
        return Math.Max(first, second) / 2;
    }
}
"""
METER_RS = """\
use crate::audit;
use crate::error::GridError;

pub enum Phase {
    Single = 1,
    Triple = 3,
}

pub const MAX_LOAD: i32 = 4000;

pub struct Meter {
    load: f64,
    peak: f64,
    ticks: i32,
    label: String,
    serial: i32,
    floor: i32,
}

impl Meter {
    pub fn new(label: String) -> Self {
        Self { load: 0.0, peak: 0.0, ticks: 0, label, serial: 0, floor: 0 }
    }

    pub fn get_label(&self) -> &str {
        &self.label
    }

    pub fn set_label(&mut self, label: String) {
        self.label = label;
    }

    pub fn get_serial(&self) -> i32 {
        self.serial
    }

    pub fn get_floor(&self) -> i32 {
        self.floor
    }

    pub fn raise(&self, amount: f64) -> Result<f64, GridError> {
        if amount < 0.0 {
            return Err(GridError::Invalid("the amount is negative"));
        }
        audit::record(amount);
        Ok(f64::max(self.load, amount))
    }

    pub fn peak(&self, sample: f64) -> Result<f64, GridError> {
        if sample > 9000.0 {
            return Err(GridError::Invalid("the sample is too high"));
        }
        audit::record(sample);
        Ok(f64::max(self.peak, sample))
    }

    pub fn widest(&self, left: f64, right: f64) -> Result<f64, GridError> {
        if left > right {
            return Err(GridError::Invalid("the bounds are crossed"));
        }
        audit::record(left);
        Ok(f64::max(left, right))
    }

    pub fn header(&self, version: i32) -> i32 {
        version * 256 + 0x4D
    }

    pub fn cost(&self, units: i32) -> i32 {
        5 + 17 * units
    }
}
"""
CRATE = {
    "Cargo.toml": '[package]\nname = "grid-rs"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub mod audit;\npub mod error;\npub mod meter;\n",
    "src/audit.rs": "pub fn record(_value: f64) {}\n",
    "src/error.rs": "#[derive(Debug)]\npub enum GridError {\n    Invalid(&'static str),\n}\n",
    "src/meter.rs": METER_RS,
}


def half_a_port(folder):
    """The folders of the C# and of the Rust."""
    csharp = write_files(folder / "grid", {"Grid/Grid.csproj": csproj(), "Grid/Meter.cs": METER})
    return csharp, write_files(folder / "grid-rs", CRATE)


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    subprocess.run([require("git"), *identity, *arguments], cwd=folder, capture_output=True, check=True)


def commit(folder):
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Ported"]):
        git(folder, *arguments)
