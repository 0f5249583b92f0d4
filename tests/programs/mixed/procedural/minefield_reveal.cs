using System;

class Minefield
{
    const int Rows = 7, Cols = 10, Mine = -1;

    static int seed = 2024;

    static int NextRandom(int bound)
    {
        seed = (int)(seed * 48271L % 2147483647);
        return seed % bound;
    }

    static bool Inside(int r, int c) => r >= 0 && r < Rows && c >= 0 && c < Cols;

    static int[,] Lay(int mines)
    {
        var field = new int[Rows, Cols];
        while (mines > 0)
        {
            int r = NextRandom(Rows), c = NextRandom(Cols);
            if (field[r, c] == Mine) continue;
            field[r, c] = Mine;
            mines--;
            for (int dr = -1; dr <= 1; dr++)
                for (int dc = -1; dc <= 1; dc++)
                    if (Inside(r + dr, c + dc) && field[r + dr, c + dc] != Mine)
                        field[r + dr, c + dc]++;
        }
        return field;
    }

    static int Reveal(int[,] field, bool[,] open, int r, int c)
    {
        if (!Inside(r, c) || open[r, c]) return 0;
        open[r, c] = true;
        int opened = 1;
        if (field[r, c] != 0) return opened;
        for (int k = 0; k < 9; k++)
            opened += Reveal(field, open, r + k / 3 - 1, c + k % 3 - 1);
        return opened;
    }

    static void Draw(int[,] field, bool[,] open)
    {
        for (int r = 0; r < field.GetLength(0); r++)
        {
            for (int c = 0; c < field.GetLength(1); c++)
            {
                if (!open[r, c]) Console.Write('#');
                else if (field[r, c] == Mine) Console.Write('*');
                else Console.Write(field[r, c] == 0 ? '.' : (char)('0' + field[r, c]));
            }
            Console.WriteLine();
        }
    }

    static void Main()
    {
        int[,] field = Lay(8);
        bool[,] open = new bool[Rows, Cols];
        int[,] clicks = { { 0, 0 }, { 6, 9 }, { 3, 4 }, { 6, 0 }, { 0, 9 } };

        for (int i = 0; i < clicks.GetLength(0); i++)
        {
            int r = clicks[i, 0], c = clicks[i, 1];
            Console.WriteLine("click " + r + "," + c + " opens " + Reveal(field, open, r, c));
            if (field[r, c] == Mine)
            {
                Console.WriteLine("boom");
                break;
            }
        }
        Draw(field, open);
    }
}
