"""Adopting finds how a port writes its functions, and new ones are written so without a change in what they do."""

import pytest

from support.fitting import HalfPort

STEPS = ("Shift", "Warp", "Bend")
PORTED = "".join(
    f"""
    public static void {name}(ref Real x, ref Real y) {{ float k = x * {n}; k += 1; x += k; y -= k; }}
    public static void {name}(ref Real x, ref Real y, ref Real z) {{ z *= {n}; {name}(ref y, ref x); x += z; }}
    """
    for n, name in enumerate(STEPS, 2)
)
SOURCE = f"""\
using System;
using Real = System.Single;
public static class Noise
{{
    {PORTED}
    static bool Split(int n, out int half, out int rest)
    {{
        half = n / 2;
        rest = 0;
        if (n < 0) return false;
        rest = n % 2;
        return true;
    }}
    static void Bump(ref int n) {{ if (n > 5) return; n++; }}
    static void Risky(out int n) {{ n = 1; throw new InvalidOperationException(); }}
    static int Blend(int start)
    {{
        int both = start + 1;
        both *= 3 + start;
        int sum = start - 1;
        for (int i = 0; i < 2; i++) sum += both;
        return sum;
    }}
    public static void Show()
    {{
        int last;
        float x = 1, y = 2, z = 3;
        Warp(ref x, ref y, ref z);
        Console.WriteLine($"{{x}} {{y}} {{z}}");
        if (Split(7, out var half, out last)) Console.WriteLine($"{{half}} {{last}}");
        Split(-4, out var other, out _);
        int[] cells = {{ 1, 9 }};
        Bump(ref cells[0]);
        Bump(ref cells[1]);
        Console.WriteLine($"{{other}} {{cells[0]}} {{cells[1]}} {{Blend(2)}}");
        int seen = 0;
        try {{ Risky(out seen); }} catch (InvalidOperationException) {{ Console.WriteLine(seen); }}
    }}
}}
"""
THEIRS = "pub type Float = f32;\n" + "".join(
    f"""
pub fn {name.lower()}_2d(x: Float, y: Float) -> (Float, Float) {{
    let mut x = x;
    let mut y = y;
    let k = x * {n}.;
    let k = k + 1.;
    x += k;
    y -= k;
    (x, y)
}}
"""
    for n, name in enumerate(STEPS, 2)
)


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    rust = {"src/lib.rs": "pub mod noise;\n", "src/noise.rs": THEIRS}
    made = HalfPort(tmp_path_factory.mktemp("manners"), {"Shop/Noise.cs": SOURCE}, rust, "")
    made.run("adopt", str(made.rust))
    made.run("convert")
    return made


def test_an_overload_is_named_typed_and_spelled_like_its_ported_siblings(port):
    port.has("src/noise.rs", "pub fn warp_3d(x: Float, y: Float, z: Float) -> (Float, Float, Float) { let mut x = x;")
    port.has("src/noise.rs", "z *= 3.; (y, x) = warp_2d(y, x); x += z; (x, y, z) }")


def test_only_a_number_that_no_inner_block_changes_is_declared_again(port):
    port.has("src/noise.rs", "let both = start + 1; let both = both * (3 + start); let mut sum = start - 1;")


def test_parameters_are_returned_unless_a_catch_could_see_them(port):
    port.has("src/noise.rs", "fn split(n: i32) -> (bool, i32, i32)")
    port.has("src/noise.rs", "fn risky(n: &mut i32)")
    assert port.printed("shop::noise::show()") == ["3 9 9", "3 1", "-2 2 9 31", "1"]
