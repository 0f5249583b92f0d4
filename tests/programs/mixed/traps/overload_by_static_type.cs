using System;

class Notice
{
    public virtual string Title() => "notice";
    public string Footer() => "plain footer";
}

class Alert : Notice
{
    public override string Title() => "alert";
    public new string Footer() => "red footer";
}

class Program
{
    static string Post(Notice n) => $"board: {n.Title()}, {n.Footer()}";
    static string Post(Alert a) => $"siren: {a.Title()}, {a.Footer()}";
    static string Half(long n) => "long " + n / 2;
    static string Half(double n) => "double " + n / 2;

    static void Main()
    {
        Alert alert = new Alert();
        Notice notice = alert;
        Console.WriteLine(Post(alert) + " | " + Post(notice));
        Console.WriteLine($"{Half(7)}, {Half(7f)}, {Half('a')}, {Half(7UL)}, {Half(alert == notice ? 7 : 7.0)}");
    }
}
