#nullable enable
using System;

readonly record struct Error(int Code, string Reason);

readonly struct Result<T>
{
    private readonly T? value;
    private readonly Error? error;
    private Result(T? value, Error? error) { this.value = value; this.error = error; }
    public static implicit operator Result<T>(T value) => new(value, null);
    public static implicit operator Result<T>(Error error) => new(default, error);
    public Result<TOut> Then<TOut>(Func<T, Result<TOut>> next) => error is { } e ? e : next(value!);
    public TOut Match<TOut>(Func<T, TOut> ok, Func<Error, TOut> failed) => error.HasValue ? failed(error.Value) : ok(value!);
}

record Member(string User, string Domain, int Age);

static class Program
{
    static Result<int> ReadAge(string text)
    {
        if (!int.TryParse(text, out var age)) return new Error(1, $"'{text}' is no number");
        if (age is < 13 or > 120) return new Error(2, "age out of range");
        return age;
    }

    static Result<Member> Register(string mail, int age)
    {
        int at = mail.IndexOf('@');
        return at <= 0 ? new Error(3, "bad address") : new Member(mail[..at], mail[(at + 1)..], age);
    }

    static void Main()
    {
        foreach (var (mail, age) in new[] { ("kim@example.org", "41"), ("@x", "20"), ("a@b", "9"), ("a@b", "ten") })
        {
            var outcome = ReadAge(age).Then(a => Register(mail, a));
            Console.WriteLine(outcome.Match(m => m.ToString(), e => $"E{e.Code:000} {e.Reason}"));
        }
    }
}
