// Writes seeded calls and .NET's answers, one a line, for replay.rs to repeat with the `dotnet` module.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;

var random = new Random(1);
using var file = new StreamWriter(Path.Combine(args[0], "cases.tsv")) { NewLine = "\n" };
int rounds = int.Parse(Environment.GetEnvironmentVariable("ROUNDS") ?? "100");

T Pick<T>(params T[] choices) => choices[random.Next(choices.Length)];
string Jumble(int most, params string[] parts) =>
    string.Concat(Enumerable.Range(0, random.Next(most + 1)).Select(_ => Pick(parts)));
string Digits(int most) => random.Next(1, 10) + Jumble(most - 1, "0", "0", "1", "2", "4", "5", "5", "7", "9", "9");
string Sign() => Pick("", "", "-");

void Case(Func<object> call, params object[] question) {
    string answer;
    try { answer = call().ToString(); } catch (Exception e) { answer = "!" + e.Message.Replace('\n', ' '); }
    file.WriteLine(string.Join('\t', question) + '\t' + answer);
}

double AnyDouble() => random.Next(8) switch {
    0 => Pick(0.0, -0.0, double.NaN, double.PositiveInfinity, double.NegativeInfinity, double.MaxValue, double.Epsilon),
    1 => Pick(random.Next(-4000, 4000) / 16.0, Math.Pow(2, random.Next(-70, 70))),
    2 => random.NextDouble() * Math.Pow(10, random.Next(-30, 30)),
    _ => double.Parse($"{Sign()}{Digits(Pick(2, 5, 17))}e{random.Next(-9, Pick(1, 16))}"),
};
decimal AnyDecimal() => decimal.Parse(
    $"{Sign()}{(random.Next(7) == 0 ? "0" : Digits(Pick(2, 5, 12, 28)))}e-{random.Next(Pick(3, 3, 8, 29))}", NumberStyles.Float);
string AnyFormat(string letters) => random.Next(4) switch {
    0 or 1 => Pick(letters.ToCharArray()) + Pick("", "", "0", "1", "2", "3", "6", "10", "17", "20"),
    2 => Pick("0", "00", "#", "0.00", "0.##", "#.#", ".00", "#,##0", "#,##0.00", "#,#", "0,,.0M", "0.0%", "0‰", "0.00E+00",
        "#.##e0", "00.0e-0", "(###) ###-####", "+0;-0", "+0.0;-0.0;zero", "0;;nil", "0.0;(0.0)", "'#'0\\%", "$#,0.00", "000,000"),
    _ => "[" + Jumble(7, "0", "0", "#", "#", ".", ",", ";", "%", "x", "'0'") + Pick("", "", "", "E+0"),
};
string AnyNumeral() => Pick("", "", "", " ", "-", "+", "(", "¤", "- ") + Pick(Digits(3), Digits(3), Digits(11), Digits(31), "0", "fF", "")
    + Jumble(2, "", ".", ".50", ".00", ",000", "e2", "E-3", "e", " ", "-", ")", "." + Digits(30)) + Pick("", "", "", "", "", "NaN", "infinity");
string AnyText() => Jumble(6, "a", "b", "A", " ", ",", "é", "😀", "～");

for (int round = 0; round < rounds; round++) {
    double x = AnyDouble();
    float f = (float)AnyDouble();
    int n = Pick(0, int.MinValue, random.Next(), random.Next(-2000, 2000), random.Next(-2000, 2000));
    decimal d = AnyDecimal(), e = AnyDecimal();
    var big = BigInteger.Parse(Sign() + Pick("0", "128", "255", Digits(3), Digits(40), Digits(40)));
    long xBits = BitConverter.DoubleToInt64Bits(x);
    int fBits = BitConverter.SingleToInt32Bits(f), places = random.Next(6);

    Case(() => x, "double", xBits, "");
    Case(() => f, "float", fBits, "");
    foreach (string format in new[] { AnyFormat("CEeFFGgNPR"), AnyFormat("CEeFFGgNPR") }) {
        Case(() => x.ToString(format), "double", xBits, format);
        Case(() => f.ToString(format), "float", fBits, format);
        Case(() => d.ToString(format), "decimal", d, format);
    }
    string whole = AnyFormat("BCDDEFGNPXx");
    Case(() => n.ToString(whole), "int", n, whole);
    Case(() => big.ToString(whole), "BigInteger", big, whole);

    string numeral = AnyNumeral();
    foreach (string style in new[] { "Default", Pick("Any", "Float", "Number", "None") }) {
        NumberStyles Or(NumberStyles usual) => style == "Default" ? usual : Enum.Parse<NumberStyles>(style);
        Case(() => int.Parse(numeral, Or(NumberStyles.Integer)), "int.Parse", numeral, style);
        Case(() => double.Parse(numeral, Or(NumberStyles.Float | NumberStyles.AllowThousands)), "double.Parse", numeral, style);
        Case(() => decimal.Parse(numeral, Or(NumberStyles.Number)), "decimal.Parse", numeral, style);
    }
    Case(() => uint.TryParse(numeral, out uint parsed) ? parsed : "no", "uint.TryParse", numeral, "");
    Case(() => short.Parse(numeral, NumberStyles.HexNumber), "short.Parse", numeral, "HexNumber");
    Case(() => BigInteger.Parse(numeral, NumberStyles.HexNumber), "BigInteger.Parse", numeral, "HexNumber");

    Case(() => d + e, "+", d, e);
    Case(() => d - e, "-", d, e);
    Case(() => d * e, "*", d, e);
    Case(() => d / e, "/", d, e);
    Case(() => d % e, "%", d, e);
    Case(() => $"{Math.Round(d, places)} {Math.Floor(d)} {Math.Ceiling(d)} {Math.Truncate(d)}", "decimal.Round", d, places);
    Case(() => (double)d + 0.0, "decimal.ToDouble", d, "");
    Case(() => (decimal)x, "double.ToDecimal", xBits, "");
    Case(() => (decimal)f, "float.ToDecimal", fBits, "");
    Case(() => Math.Round(x, places), "double.Round", xBits, places);
    Case(() => MathF.Round(f, places), "float.Round", fBits, places);
    Case(() => Convert.ToInt32(x), "double.ToInt32", xBits, "");
    Case(() => $"{(double)big} {BigInteger.Log10(big):F10} {big.GetBitLength()}", "BigInteger.ToDouble", big, "");

    var seeded = new Random(n);
    Case(() => $"{seeded.Next()} {seeded.Next(-5, 99)} {seeded.Next(-9, int.MaxValue)} {seeded.NextInt64()} {seeded.NextDouble()}", "Random", n, "");

    string text = AnyText(), other = Pick(AnyText(), "a", ",", "é", "😀", "");
    Case(() => $"{text.Length} {text.IndexOf(other)} {text.LastIndexOf(other)} {Math.Sign(string.CompareOrdinal(text, other))} {text,9}", "search", text, other);
    Case(() => string.Join('|', text.Split(other)) + '/' + string.Join('|', text.Split([other, " "], StringSplitOptions.None)), "Split", text, other);
    Case(() => string.Join('|', text.Split([' ', ','], places, StringSplitOptions.RemoveEmptyEntries)), "SplitSome", text, places);
    Case(() => string.Join(' ', text.Substring(places - 1).Select(c => (int)c)), "Substring", text, places - 1);
    char unit = (char)(rounds >= 0x10000 ? round : random.Next(Pick(0x250, 0x2000)));
    Case(() => $"{(int)char.ToUpper(unit)} {(int)char.ToLower(unit)} {char.IsDigit(unit)} {char.IsWhiteSpace(unit)} {char.IsPunctuation(unit)}", "char", (int)unit, "");
}
