using System;

static class CannonRange
{
    const double Gravity = 9.81;
    const double Step = 0.002;

    static double Radians(double degrees) => degrees * Math.PI / 180;

    static (double Range, double Apex, double Seconds) Fire(double speed, double degrees, double drag = 0)
    {
        double vx = speed * Math.Cos(Radians(degrees));
        double vy = speed * Math.Sin(Radians(degrees));
        double x = 0, y = 0, apex = 0;
        int steps = 0;
        do
        {
            double v = Math.Sqrt(vx * vx + vy * vy);
            vx -= drag * v * vx * Step;
            vy -= (Gravity + drag * v * vy) * Step;
            x += vx * Step;
            y += vy * Step;
            apex = Math.Max(apex, y);
            steps++;
        } while (y > 0);
        return (x, apex, steps * Step);
    }

    static bool TryAim(double speed, double target, double drag, out double degrees)
    {
        double low = 1, high = 40;
        degrees = high;
        if (Fire(speed, high, drag).Range < target) return false;
        while (high - low > 0.01)
        {
            degrees = (low + high) / 2;
            if (Fire(speed, degrees, drag).Range < target) low = degrees;
            else high = degrees;
        }
        return true;
    }

    static void Main()
    {
        const double speed = 60, drag = 0.003;
        Console.WriteLine("angle   vacuum      air   apex   time");
        for (int angle = 15; angle <= 75; angle += 15)
        {
            double ideal = Math.Pow(speed, 2) * Math.Sin(2 * Radians(angle)) / Gravity;
            var (range, apex, seconds) = Fire(speed, angle, drag);
            Console.Write($"{angle,5} {ideal,8:F1} {range,8:F1} {apex,6:F1} {seconds,6:F2} ");
            for (int i = 0; i < (int)(range / 20); i++) Console.Write("=");
            Console.WriteLine(">");
        }

        foreach (int target in new[] { 80, 170, 300 })
        {
            if (TryAim(speed, target, drag, out double degrees))
                Console.WriteLine($"{target} m: aim at {degrees:F1} degrees");
            else
                Console.WriteLine($"{target} m: out of reach (at most {Fire(speed, 45).Range:F0} m even without air)");
        }
    }
}
