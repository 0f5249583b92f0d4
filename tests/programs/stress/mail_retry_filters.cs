using System;
using System.Collections.Generic;

class MailException(string message, int code) : Exception(message)
{
    public int Code { get; } = code;
    public virtual bool Transient => Code is >= 400 and < 500;
}
class MailboxFullException(string user) : MailException($"{user} is over quota", 452)
{
    public override bool Transient => false;
}

class Program
{
    static readonly Queue<int> Replies = new([421, 451, 250, 452, 550, 421, 421, 421]);
    static string Send(string user) => Replies.Dequeue() switch
    {
        250 => $"sent to {user}",
        452 => throw new MailboxFullException(user),
        var code => throw new MailException("refused", code),
    };
    static bool Note(Exception e) { Console.WriteLine($"  saw {e.GetType().Name}"); return false; }
    static T Retry<T>(Func<T> action, int tries)
    {
        for (int attempt = 1; ; attempt++)
        {
            try { return action(); }
            catch (Exception e) when (Note(e)) { throw; }
            catch (MailException e) when (e.Transient && attempt < tries) { Console.WriteLine($"  retry after {e.Code}"); }
            finally { Console.WriteLine($"  attempt {attempt} over"); }
        }
    }
    static void Main()
    {
        foreach (var user in new[] { "ava", "bob", "cat", "dan", "eve" })
        {
            try { Console.WriteLine(Retry(() => Send(user), 3)); }
            catch (MailboxFullException e) { Console.WriteLine(e.Message); }
            catch (MailException e) { Console.WriteLine($"{user}: {e.Message} {e.Code}"); }
            catch (InvalidOperationException) { Console.WriteLine("server gone"); }
        }
    }
}
