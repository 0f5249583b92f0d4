using System;

string[] games =
{
    "X X X X X X X X X XXX",
    "9- 9- 9- 9- 9- 9- 9- 9- 9- 9-",
    "X 7/ 9- X -8 8/ -6 X X X81",
    "5/ 5/ 14 45 6/ X -1 7/ 6/ 2/6",
};

int best = 0, bestGame = -1;
for (int g = 0; g < games.Length; g++)
{
    int[] rolls = ReadRolls(games[g], out int count);
    int total = Score(rolls, out int strikes, out int spares);
    Console.WriteLine($" | {count} balls, {strikes} strikes, {spares} spares");
    if (total > best && total < 300)
    {
        best = total;
        bestGame = g + 1;
    }
}
Console.WriteLine($"best imperfect game: number {bestGame} with {best}");

static int[] ReadRolls(string sheet, out int count)
{
    var rolls = new int[21];
    count = 0;
    foreach (char mark in sheet)
    {
        switch (mark)
        {
            case ' ':
                continue;
            case 'X':
                rolls[count] = 10;
                break;
            case '/':
                rolls[count] = 10 - rolls[count - 1];
                break;
            case '-':
                break;
            default:
                rolls[count] = mark - '0';
                break;
        }
        count++;
    }
    return rolls;
}

static int Score(int[] rolls, out int strikes, out int spares)
{
    int total = 0, ball = 0;
    strikes = spares = 0;
    for (int frame = 0; frame < 10; frame++)
    {
        bool strike = rolls[ball] == 10;
        int two = rolls[ball] + rolls[ball + 1];
        total += strike || two == 10 ? two + rolls[ball + 2] : two;
        if (strike) strikes++;
        else if (two == 10) spares++;
        ball += strike ? 1 : 2;
        Console.Write($"{total,4}");
    }
    return total;
}
