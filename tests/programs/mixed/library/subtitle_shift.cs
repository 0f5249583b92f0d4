using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

class SubtitleShift
{
    const string Subtitles = @"1
00:00:01,200 --> 00:00:03,000
<i>Is anyone   there?</i>

2
00:00:58,750 --> 00:01:00,100
[door creaks]

3
00:59:57,900 --> 00:59:59,400
- It's only the wind.
- The wind doesn't <b>knock</b>.
";

    static readonly Regex Stamp = new(@"(\d\d):(\d\d):(\d\d),(\d{3})");

    static TimeSpan ToTime(Match m)
    {
        int Part(int group) => int.Parse(m.Groups[group].Value);
        return new TimeSpan(0, Part(1), Part(2), Part(3), Part(4));
    }

    static string ToStamp(TimeSpan t) => $"{t.Hours:00}:{t.Minutes:00}:{t.Seconds:00},{t.Milliseconds:000}";

    static void Main()
    {
        TimeSpan delay = TimeSpan.FromSeconds(2.5);
        var cues = new List<(TimeSpan From, TimeSpan To, List<string> Lines)>();

        using var reader = new StringReader(Subtitles);
        string line;
        while ((line = reader.ReadLine()) != null)
        {
            if (line.Length == 0 || line.All(char.IsDigit)) continue;
            MatchCollection stamps = Stamp.Matches(line);
            if (stamps.Count == 2)
                cues.Add((ToTime(stamps[0]) + delay, ToTime(stamps[1]).Add(delay), new List<string>()));
            else
                cues.Last().Lines.Add(Regex.Replace(Regex.Replace(line, "</?[a-z]+>", ""), @"\s{2,}", " "));
        }

        int removed = cues.RemoveAll(c => c.Lines.TrueForAll(l => l.StartsWith('[')));
        int number = 0;
        foreach (var (from, to, lines) in cues)
        {
            double speed = lines.Sum(l => l.Length) / (to - from).TotalSeconds;
            Console.WriteLine($"{++number}: {ToStamp(from)} --> {ToStamp(to)} ({speed:F1} cps{(speed > 20 ? ", too fast" : "")})");
            lines.ForEach(l => Console.WriteLine("   " + l.TrimStart('-', ' ')));
        }
        Console.WriteLine($"{removed} sound cue removed; on screen for {cues.Sum(c => (c.To - c.From).TotalMilliseconds)} ms");
    }
}
