using System;

class Program
{
    static void Mute(Span<int> samples)
    {
        for (int i = 0; i < samples.Length; i++)
            samples[i] = 0;
    }

    static void Main()
    {
        int[] track = { 3, 8, 5, 9, 2, 7 };
        int[] clip = track[1..4];
        Span<int> window = track.AsSpan(1, 3);

        clip[0] = -1;
        window[2] *= 2;
        Mute(track.AsSpan(4));
        ref int first = ref track[0];
        first += window[0];

        Console.WriteLine("track " + string.Join(" ", track));
        Console.WriteLine("clip " + string.Join(" ", clip));
    }
}
