using System;

class TapeReader
{
    static void Main()
    {
        string tape = "12+#4 x7;9";
        int sum = 0, visited = 0, i = -1;
        do
        {
            i++;
            switch (tape[i])
            {
                case ' ':
                case '+':
                    continue; // goes to the loop's condition
                case '#':
                    i++;
                    break;
                case 'x':
                    if (sum < 10) break; // leaves only the switch
                    sum = 0;
                    break;
                default:
                    sum += tape[i] - '0';
                    break;
            }
            Console.WriteLine($"at {i}: sum {sum}, visited {++visited}");
        } while (tape[i + 1] != ';');
    }
}
