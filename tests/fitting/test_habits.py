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


ERRORS = """\
#[derive(Debug)]
pub enum VmError { InvalidOperation { operation: String, reason: String }, Halted }
impl VmError {
    pub fn invalid_operation_msg(text: impl Into<String>) -> Self {
        Self::InvalidOperation { operation: String::new(), reason: text.into() }
    }
}
pub type VmResult<T> = Result<T, VmError>;
"""


def test_a_function_fails_and_is_seen_as_those_of_its_module_do(tmp_path):
    def checks(names):
        body = 'n < 0 ? throw new System.InvalidOperationException("low") : n;'
        return "".join(f"public static int {name}(int n) => {body}\n" for name in names)

    def theirs(names, result):
        return "".join(f"pub(crate) fn {name}(n: i32) -> {result} {{ Ok(n) }}\n" for name in names)

    csharp = {
        "Shop/Vm.cs": f"static class Vm {{\n{checks('ABCD')}}}",
        "Shop/Net.cs": f"static class Net {{\n{checks('EFGHI')}}}",
    }
    rust = {
        "src/lib.rs": "pub mod net;\npub mod vm;\n",
        "src/vm.rs": ERRORS + theirs("abc", "VmResult<i32>"),
        "src/net.rs": theirs("efgh", "Result<i32, String>"),
    }
    links = [*(f"Vm.{n} vm::{n.lower()}" for n in "ABC"), *(f"Net.{n} net::{n.lower()}" for n in "EFGH")]
    port = HalfPort(tmp_path, csharp, rust, "\n".join(links))
    assert port.run("convert")["gaps"] == []
    port.has("src/vm.rs", "pub(crate) fn d(n: i32) -> VmResult<i32>")
    port.has("src/vm.rs", 'Err(VmError::invalid_operation_msg("low".to_string()))')
    port.has("src/net.rs", "pub(crate) fn i(n: i32) -> Result<i32, String>")
    port.check()
