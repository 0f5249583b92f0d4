using System; using System.Collections.Generic; using System.Linq; using System.Text;
class Grid { readonly int[] cells; readonly int w; int top; public Grid(int w, int h) { this.w = w; cells = new int[w * h]; } public int this[int x, int y] { get => cells[y * w + x]; set => cells[y * w + x] = value; } public void Push(int v) => cells[top++] = v; public int Pop() => cells[--top]; public int Gap(int k) => top - k; }
static class M {
  const int N = 4; const string Tag = "t" + "x"; static readonly string[] Names = { "a", "b" }; static readonly int[,] Dirs = { { 0, 1 }, { -1, 0 } }; static List<string> log = new List<string>();
  static int Search(int[] a, int t) { int lo = 0, hi = a.Length - 1; while (lo <= hi) { int mid = lo + (hi - lo) / 2; if (a[mid] == t) return mid; if (a[mid] < t) lo = mid + 1; else hi = mid - 1; } return ~lo; }
  static void Sort(int[] a, int lo, int hi) { if (lo >= hi) return; int p = a[(lo + hi) / 2], i = lo, j = hi; while (i <= j) { while (a[i] < p) i++; while (a[j] > p) j--; if (i <= j) { int t = a[i]; a[i++] = a[j]; a[j--] = t; } } Sort(a, lo, j); Sort(a, i, hi); }
  static string Pick(int i) { string r = "none"; if (i < Names.Length) r = Names[i]; return r; }
  static int Sum(params int[] xs) => xs.Length == 0 ? 0 : xs[0] + Sum(xs[1..]);
  static void Main() {
    int[] a = { 5, 3, 9, 1 }; Sort(a, 0, a.Length - 1); Console.WriteLine($"{string.Join(",", a)} {Search(a, 9)} {Search(a, 0)} {Sum(1, 2, 3)}");
    int[] none = { }; for (int i = 0; i < none.Length - 1; i++) Console.WriteLine("never"); for (int i = none.Length - 1; i >= 0; i--) Console.WriteLine("never"); for (int i = 0; i <= none.Length - 1; i++) Console.WriteLine(none[i]);
    for (int i = 0; i < a.Length; i++) Console.Write(a[(i - 1 + a.Length) % a.Length] + " " + (i - 2) + (i - 1 < 0 ? "!" : "") + Math.Abs(i - 3) + (-i) + ";"); Console.WriteLine();
    for (int i = a.Length - 1; i > 0; i--) for (int j = i - 1; j >= 0; j--) Console.Write(a[i] - a[j]); Console.WriteLine();
    var g = new Grid(2, 2); g[1, 1] = 4; g[1, 1]++; g.Push(3); Console.WriteLine($"{g[1, 1]} {g.Gap(5)} {g.Pop()} {Dirs[1, 0]} {Tag}{N} {Pick(1)}{Pick(2)}");
    var sb = new StringBuilder(); for (char c = 'a'; c <= 'e'; c++) sb.Append(c).Append((int)c); sb.Length--; sb[0] = 'X'; sb.Insert(0, sb.Length); Console.WriteLine(sb.ToString());
    long total = 0; for (long k = 1; k <= 3; k++) total += k * 1_000_000_000; float f = 1.1f; f *= 3; double d = f; ulong u = ulong.MaxValue; Console.WriteLine($"{total} {f} {d} {u >> 60} {1e21} {100.0 / 3:N3} {-5:D3} {255:x4} {0.5:P0}");
    int[][] jag = new int[3][]; for (int i = 0; i < jag.Length; i++) { jag[i] = new int[i + 1]; jag[i][i] = i == 0 ? 1 : jag[i - 1][i - 1] * 2; } Console.WriteLine(jag[^1][^1]);
    string s = "hello world"; int idx = s.IndexOf('z'); Console.WriteLine($"{idx} {s[..5]} {s[^5..]} {s[1..^1]} {s.Substring(s.IndexOf(' ') + 1)} {(char)(s[0] - 32)} {s[0] + 1} {s.Count(ch => ch == 'l')}");
    log.Add(s); log.AddRange(log); var words = s.Split(' '); words[0] = "bye"; var (x, y) = (1, 2.5); (x, y) = (x + 1, y * x); Console.WriteLine($"{log.Count} {words[0]} {x} {y} {(x, y)}");
  }
}
