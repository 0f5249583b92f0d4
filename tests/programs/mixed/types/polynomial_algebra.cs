using System;
using System.Linq;
using System.Text;

namespace Algebra
{
    public sealed class Polynomial : IEquatable<Polynomial>
    {
        private readonly long[] _coefficients;

        public static readonly Polynomial X = new Polynomial(0, 1);

        public Polynomial(params long[] coefficients)
        {
            int length = coefficients.Length;
            while (length > 0 && coefficients[length - 1] == 0) length--;
            _coefficients = coefficients[..length];
        }

        public int Degree => _coefficients.Length - 1;

        public long this[int power] => power <= Degree ? _coefficients[power] : 0;

        public long At(long x) => Enumerable.Reverse(_coefficients).Aggregate(0L, (sum, c) => sum * x + c);

        public Polynomial At(Polynomial inner)
        {
            Polynomial result = 0;
            for (int i = Degree; i >= 0; i--) result = result * inner + this[i];
            return result;
        }

        public Polynomial Derivative() => new Polynomial(_coefficients.Select((c, i) => c * i).Skip(1).ToArray());

        public static implicit operator Polynomial(long constant) => new Polynomial(constant);

        public static Polynomial operator +(Polynomial a, Polynomial b)
        {
            var sum = new long[Math.Max(a.Degree, b.Degree) + 1];
            for (int i = 0; i < sum.Length; i++) sum[i] = a[i] + b[i];
            return new Polynomial(sum);
        }

        public static Polynomial operator *(Polynomial a, Polynomial b)
        {
            var product = new long[a.Degree + b.Degree + 2];
            for (int i = 0; i <= a.Degree; i++)
                for (int j = 0; j <= b.Degree; j++)
                    product[i + j] += a[i] * b[j];
            return new Polynomial(product);
        }

        public static Polynomial operator -(Polynomial a) => a * -1;
        public static Polynomial operator -(Polynomial a, Polynomial b) => a + -b;

        public bool Equals(Polynomial other) => other is not null && _coefficients.SequenceEqual(other._coefficients);

        public override string ToString()
        {
            var text = new StringBuilder();
            for (int power = Degree; power >= 0; power--)
            {
                long c = this[power];
                if (c == 0) continue;
                text.Append(text.Length == 0 ? (c < 0 ? "-" : "") : c < 0 ? " - " : " + ");
                if (Math.Abs(c) != 1 || power == 0) text.Append(Math.Abs(c));
                text.Append(power switch { 0 => "", 1 => "x", _ => $"x^{power}" });
            }
            return text.Length == 0 ? "0" : text.ToString();
        }
    }

    class Program
    {
        static void Main()
        {
            var x = Polynomial.X;
            var cubic = (x - 1) * (x + 2) * (2 * x - 6);
            Console.WriteLine($"p = {cubic}, degree {cubic.Degree}");
            Console.WriteLine($"p' = {cubic.Derivative()}");
            Console.WriteLine($"p(x + 1) = {cubic.At(x + 1)}");
            Console.WriteLine($"-p = {-cubic}, p - p = {cubic + -cubic}");
            Console.WriteLine("roots: " + string.Join(", ", Enumerable.Range(-5, 11).Where(n => cubic.At(n) == 0)));
            Console.WriteLine(((x + 1) * (x - 1)).Equals(new Polynomial(-1, 0, 1)));
        }
    }
}
