#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

class Context(string path, string? user)
{
    public string Path => path;
    public string? User => user;
    public int Status { get; set; } = 200;
    public List<string> Trace { get; } = [];
}
delegate void Handler(Context context);

class Program
{
    static void Main()
    {
        int failures = 0;
        var stock = new Dictionary<string, int> { ["/pens"] = 12, ["/ink"] = 0 };
        var layers = new List<Func<Handler, Handler>>
        {
            next => c =>
            {
                try { next(c); }
                catch (UnauthorizedAccessException) { c.Status = 401; }
                catch (KeyNotFoundException) { c.Status = 404; }
                catch (Exception e) { c.Status = 500; failures++; c.Trace.Add(e.Message); }
            },
            next => c => { c.Trace.Add("in"); try { next(c); } finally { c.Trace.Add("out"); } },
            next => c => { _ = c.User ?? throw new UnauthorizedAccessException(); next(c); },
        };
        Handler app = c => c.Trace.Add($"share {60 / stock[c.Path]}");
        foreach (var layer in Enumerable.Reverse(layers)) app = layer(app);
        foreach (var c in new Context[] { new("/pens", "jo"), new("/pens", null), new("/glue", "jo"), new("/ink", "jo") })
        {
            app(c);
            Console.WriteLine($"{c.Status} {c.Path}: {string.Join(", ", c.Trace)}");
        }
        Console.WriteLine($"failures: {failures}");
    }
}
