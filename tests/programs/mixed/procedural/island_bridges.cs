using System;

namespace Archipelago;

public class Program
{
    static int[] parent = new int[0];
    static int[] size = new int[0];

    static void Reset(int count)
    {
        parent = new int[count];
        size = new int[count];
        for (int i = 0; i < count; i++)
        {
            parent[i] = i;
            size[i] = 1;
        }
    }

    static int Find(int x) => parent[x] == x ? x : parent[x] = Find(parent[x]);

    static void Swap(ref int a, ref int b)
    {
        int t = a;
        a = b;
        b = t;
    }

    static bool Join(int a, int b)
    {
        a = Find(a);
        b = Find(b);
        if (a == b) return false;
        if (size[a] < size[b]) Swap(ref a, ref b);
        parent[b] = a;
        size[a] += size[b];
        return true;
    }

    static int[] CheapestFirst(int[][] bridges)
    {
        int[] order = new int[bridges.Length];
        for (int i = 0; i < order.Length; i++)
        {
            order[i] = i;
            for (int j = i; j > 0 && bridges[order[j - 1]][2] > bridges[order[j]][2]; j--)
                Swap(ref order[j - 1], ref order[j]);
        }
        return order;
    }

    public static int Main()
    {
        const int islands = 7;
        int[][] bridges =
        [
            [0, 1, 70], [0, 3, 50], [1, 2, 80], [1, 3, 90], [1, 4, 70], [2, 4, 50],
            [3, 4, 150], [3, 5, 60], [4, 5, 80], [4, 6, 90], [5, 6, 110],
        ];

        Reset(islands);
        long cost = 0;
        int built = 0;
        foreach (int index in CheapestFirst(bridges))
        {
            int[] bridge = bridges[index];
            bool needed = Join(bridge[0], bridge[1]);
            Console.WriteLine($"{(char)('A' + bridge[0])}-{(char)('A' + bridge[1])} {bridge[2],3} {(needed ? "build" : "skip")}, group of {size[Find(bridge[0])]}");
            if (!needed) continue;
            cost += bridge[2];
            if (++built == islands - 1) break;
        }
        Console.WriteLine($"{built} bridges for {cost}");
        return built == islands - 1 ? 0 : 1;
    }
}
