from support.fitting import HalfPort

INLINED = "[MethodImpl(MethodImplOptions.AggressiveInlining)]"


def test_new_functions_take_the_parameter_names_and_attributes_that_several_of_theirs_have(tmp_path):
    methods = [f"{INLINED} public static int {name}(int context, int size) => context + size;" for name in "ABCD"]
    methods.append("public static int Clash(int context) { int ctx = 2; return context * ctx; }")
    source = "using System.Runtime.CompilerServices;\npublic static class Sums\n{\n" + "\n".join(methods) + "\n}"
    theirs = "".join(
        f"#[inline(always)]\npub fn {name}(ctx: i32, {size}: i32) -> i32 {{ ctx + {size} }}\n"
        for name, size in (("a", "n"), ("b", "n"), ("c", "len"))
    )
    rust = {"src/lib.rs": "pub mod sums;\n", "src/sums.rs": theirs}
    port = HalfPort(tmp_path, {"Shop/Sums.cs": source}, rust, "Sums.A sums::a\nSums.B sums::b\nSums.C sums::c")
    port.run("convert")
    port.has("src/sums.rs", "#[inline(always)] pub fn d(ctx: i32, size: i32) -> i32 { ctx + size }")
    port.has("src/sums.rs", "} pub fn clash(context: i32) -> i32 { let ctx = 2; context * ctx }")
