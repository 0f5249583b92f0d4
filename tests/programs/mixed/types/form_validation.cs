using System;
using System.Collections.Generic;
using System.Linq;

namespace Forms;

public enum Severity { Hint = 1, Warning = 5, Error = 10 }

public record Problem(string Field, string Message, Severity Severity);

public abstract class Rule<T>
{
    public Severity Severity { get; init; } = Severity.Error;
    public abstract string Message { get; }
    public abstract bool Passes(T value);
}

public class Between<T>(T min, T max) : Rule<T> where T : IComparable<T>
{
    public override string Message => $"must be from {min} to {max}";
    public override bool Passes(T value) => value.CompareTo(min) >= 0 && value.CompareTo(max) <= 0;
}

public class OneOf<T>(params T[] allowed) : Rule<T>
{
    public override string Message => "should be one of " + string.Join("/", allowed);
    public override bool Passes(T value) => allowed.Contains(value);
}

public class MinLength(int length) : Rule<string>
{
    public override string Message => $"needs {length} characters";
    public override bool Passes(string value) => value.Trim().Length >= length;
}

public interface IField
{
    string Label { get; }
    IReadOnlyList<Problem> Validate();
}

public class Field<T> : IField
{
    public required string Label { get; init; }
    public required T Value { get; init; }
    public List<Rule<T>> Rules { get; } = new();

    public IReadOnlyList<Problem> Validate() =>
        Rules.Where(rule => !rule.Passes(Value))
             .Select(rule => new Problem(Label, $"'{Value}' {rule.Message}", rule.Severity))
             .ToList();
}

public static class Program
{
    static IField[] Booking(string name, int guests, double deposit, string seating) =>
    [
        new Field<string> { Label = nameof(name), Value = name, Rules = { new MinLength(3) } },
        new Field<int>
        {
            Label = nameof(guests),
            Value = guests,
            Rules = { new Between<int>(1, 12), new OneOf<int>(2, 4, 6) { Severity = Severity.Hint } },
        },
        new Field<double> { Label = nameof(deposit), Value = deposit, Rules = { new Between<double>(7.5, 200) { Severity = Severity.Warning } } },
        new Field<string> { Label = nameof(seating), Value = seating, Rules = { new OneOf<string>("inside", "terrace") } },
    ];

    public static void Main()
    {
        foreach (var form in new[] { Booking("Marlowe", 4, 20, "terrace"), Booking("Quill", 5, 2.25, "inside"), Booking(" Z ", 14, 50, "roof") })
        {
            var problems = form.SelectMany(f => f.Validate()).OrderByDescending(p => p.Severity).ToList();
            bool accepted = problems.All(p => p.Severity < Severity.Error);
            Console.WriteLine($"{(accepted ? "accepted" : "rejected")}, penalty {problems.Sum(p => (int)p.Severity)}");
            foreach (var (field, message, severity) in problems)
                Console.WriteLine($"  {severity.ToString().ToLower()}: {field} {message}");
        }
    }
}
