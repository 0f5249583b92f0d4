"""The type rows that AutoClaude adds by itself. Any other row in its files is one that a person added."""

_BUILT_IN = {
    "int": "i32", "uint": "u32", "long": "i64", "ulong": "u64", "short": "i16", "ushort": "u16", "byte": "u8",
    "sbyte": "i8", "bool": "bool", "char": "char", "float": "f32", "double": "f64", "string": "String",
    "decimal": "rust_decimal::Decimal", "BigInteger": "num_bigint::BigInt",
    "List<T>": "Vec<T>", "IList<T>": "Vec<T>", "Stack<T>": "Vec<T>", "Queue<T>": "VecDeque<T>",
    "Dictionary<K,V>": "HashMap<K,V>", "HashSet<T>": "HashSet<T>", "IEnumerable<T>": "impl Iterator<Item=T>",
    "UInt160": "U160", "UInt256": "U256", "ECPoint": "PublicKey", "StackItem": "StackItem",
    "Task<T>": "Pin<Box<dyn Future<Output = T>>>", "Task": "Pin<Box<dyn Future<Output = ()>>>",
    "Result<T>": "Result<T, Box<dyn std::error::Error>>",
}  # fmt: skip


def is_seed(csharp: str, rust: str) -> bool:
    return "".join(rust.split()) == "".join(_BUILT_IN.get("".join(csharp.split()), "").split())
