using System;

namespace Cheques
{
    internal class Program
    {
        private static readonly string[] Small =
        {
            "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
            "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"
        };
        private static readonly string[] Tens = { "", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety" };
        private static readonly string[] Scales = { "", " thousand", " million", " billion" };

        private static string UnderThousand(int n)
        {
            if (n < 20) return Small[n];
            if (n < 100) return Tens[n / 10] + (n % 10 > 0 ? "-" + Small[n % 10] : "");
            string words = Small[n / 100] + " hundred";
            return n % 100 == 0 ? words : words + " and " + UnderThousand(n % 100);
        }

        private static string InWords(long amount)
        {
            if (amount < 0) return "minus " + InWords(-amount);
            if (amount == 0) return Small[0];

            string result = string.Empty;
            int scale = 0;
            do
            {
                int group = (int)(amount % 1000);
                if (group != 0)
                    result = UnderThousand(group) + Scales[scale] + (result.Length > 0 ? ", " : "") + result;
                scale++;
            } while ((amount /= 1000) > 0);
            return result;
        }

        // Luhn check digit for the cheque's serial number.
        private static int CheckDigit(string serial)
        {
            int sum = 0;
            bool twice = true;
            for (int i = serial.Length - 1; i >= 0; i--, twice = !twice)
            {
                int digit = serial[i] - '0';
                if (twice && (digit *= 2) > 9) digit -= 9;
                sum += digit;
            }
            return (10 - sum % 10) % 10;
        }

        private static void Main(string[] args)
        {
            long[] amounts = { 0, 17, 340, -86, 12005, 7_000_019, 3_210_000_999 };
            int serial = 480017;
            foreach (long amount in amounts)
            {
                string number = (serial++).ToString();
                Console.WriteLine("{0}-{1} {2,11}  {3}", number, CheckDigit(number), amount, InWords(amount));
            }
        }
    }
}
