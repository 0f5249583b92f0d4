using System;

struct Point
{
    public int X, Y;
    public Point(int x, int y) { X = x; Y = y; }
    public void Offset(int dx, int dy) { X += dx; Y += dy; }
    public readonly void Deconstruct(out int x, out int y) { x = X; y = Y; }
}

struct Rect
{
    public Point Origin;
    public int Width, Height;
    public readonly int Right => Origin.X + Width;
    public readonly int Bottom => Origin.Y + Height;
    public void Inflate(int by) { Origin.Offset(-by, -by); Width += 2 * by; Height += 2 * by; }
    public readonly Rect? Intersect(in Rect o)
    {
        int x = Math.Max(Origin.X, o.Origin.X), y = Math.Max(Origin.Y, o.Origin.Y);
        int w = Math.Min(Right, o.Right) - x, h = Math.Min(Bottom, o.Bottom) - y;
        if (w <= 0 || h <= 0) return null;
        return new Rect { Origin = new Point(x, y), Width = w, Height = h };
    }
    public override string ToString() { var (x, y) = Origin; return $"{Width}x{Height}@{x},{y}"; }
}

class Program
{
    static void Snap(ref Rect r, int grid) => r.Origin = new Point(r.Origin.X / grid * grid, r.Origin.Y / grid * grid);
    static void Main()
    {
        var windows = new Rect[3];
        for (int i = 0; i < windows.Length; i++)
        {
            windows[i].Width = windows[i].Height = 50;
            windows[i].Origin.Offset(i * 37, i * 21);
        }
        Rect saved = windows[1];
        windows[1].Inflate(5);
        Snap(ref windows[2], 16);
        ref Rect first = ref windows[0];
        first = first with { Height = 30 };
        Console.WriteLine($"{saved} -> {windows[1]}");
        foreach (var w in windows) Console.WriteLine(w.Intersect(windows[0])?.ToString() ?? "apart");
    }
}
