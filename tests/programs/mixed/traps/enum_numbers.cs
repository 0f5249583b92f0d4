using System;

enum Status { Draft, Sent = 10, Opened, Bounced = -1 }

[Flags]
enum Days { None = 0, Mon = 1, Tue = 2, Wed = 4, Sat = 32, Sun = 64, Weekend = Sat | Sun }

class MailStatus
{
    static void Main()
    {
        foreach (int stored in new[] { 0, 11, 12, -1 })
        {
            var status = (Status)stored;
            Console.WriteLine($"{stored} -> {status}, known {Enum.IsDefined(status)}, out {status >= Status.Sent}");
        }

        Status next = Status.Sent;
        next++;
        Console.WriteLine($"{next} {next:D} {default(Status)} {string.Join("/", Enum.GetNames<Status>())}");

        Days sending = Days.Sun | Days.Mon | Days.Sat;
        Console.WriteLine($"{sending}; {sending & ~Days.Sat}; {sending & Days.Tue}; {(Days)9}; {sending.HasFlag(Days.None)}");
    }
}
