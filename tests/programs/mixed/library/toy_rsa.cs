using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Text;

namespace Classroom
{
    class ToyRsa
    {
        static BigInteger Inverse(BigInteger value, BigInteger modulus)
        {
            BigInteger r0 = modulus, r1 = value, t0 = BigInteger.Zero, t1 = BigInteger.One;
            while (!r1.IsZero)
            {
                BigInteger quotient = BigInteger.DivRem(r0, r1, out BigInteger remainder);
                (r0, r1) = (r1, remainder);
                (t0, t1) = (t1, t0 - quotient * t1);
            }
            return t0.Sign < 0 ? t0 + modulus : t0;
        }

        static BigInteger Pack(IEnumerable<byte> bytes) => bytes.Aggregate(BigInteger.Zero, (n, b) => n * 256 + b);

        static List<byte> Unpack(BigInteger number)
        {
            var bytes = new List<byte>();
            for (; number > 0; number >>= 8)
                bytes.Insert(0, (byte)(number & 0xFF));
            return bytes;
        }

        static void Main()
        {
            BigInteger p = BigInteger.Pow(2, 61) - 1;
            BigInteger q = BigInteger.Parse("618970019642690137449562111");
            BigInteger n = p * q, phi = (p - 1) * (q - 1);

            int e = 3;
            while (BigInteger.GreatestCommonDivisor(e, phi) != 1) e += 2;
            BigInteger d = Inverse(e, phi);
            Console.WriteLine($"n = {n} ({n.ToString().Length} digits)");
            Console.WriteLine($"e = {e} (binary {Convert.ToString(e, 2)}), d = {d}");

            byte[] message = Encoding.UTF8.GetBytes("Meet at the café, half past nine");
            var received = new List<byte>();
            foreach (byte[] block in message.Chunk(16))
            {
                BigInteger cipher = BigInteger.ModPow(Pack(block), e, n);
                Console.WriteLine($"{Convert.ToHexString(block),-32} -> {cipher}");
                received.AddRange(Unpack(BigInteger.ModPow(cipher, d, n)));
            }

            string text = Encoding.UTF8.GetString(received.ToArray());
            Console.WriteLine($"{text} ({text.Length} chars, {received.Count} bytes)");
        }
    }
}
