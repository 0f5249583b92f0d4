using System;
using System.IO;
using System.Linq;
using System.Text;

static class SaveGame
{
    const uint Magic = 0x45564153;

    static byte[] Write(string hero, short level, double health, int[] items)
    {
        using var stream = new MemoryStream();
        using var writer = new BinaryWriter(stream, Encoding.UTF8);
        writer.Write(Magic);
        writer.Write(hero);
        writer.Write(level);
        writer.Write(health);
        writer.Write(level > 10);
        writer.Write((byte)items.Length);
        foreach (int item in items) writer.Write(item);
        writer.Flush();
        return stream.ToArray();
    }

    static void Dump(byte[] data)
    {
        for (int offset = 0; offset < data.Length; offset += 12)
        {
            byte[] row = data.Skip(offset).Take(12).ToArray();
            string text = new string(row.Select(b => b is >= 32 and < 127 ? (char)b : '.').ToArray());
            Console.WriteLine($"{offset:x4}  {BitConverter.ToString(row).Replace('-', ' '),-35}  {text}");
        }
    }

    static void Main()
    {
        byte[] data = Write("Brynja", 17, 72.5, new[] { 3, 1001, -2 });
        Dump(data);

        string code = Convert.ToBase64String(data);
        Console.WriteLine($"share code: {code}");
        byte[] restored = Convert.FromBase64String(code);
        Console.WriteLine($"intact: {restored.SequenceEqual(data)}, tag {Encoding.ASCII.GetString(restored, 0, 4)}");

        using (var reader = new BinaryReader(new MemoryStream(restored)))
        {
            Console.WriteLine($"magic {reader.ReadUInt32():X8}");
            Console.WriteLine($"{reader.ReadString()}, level {reader.ReadInt16()}, health {reader.ReadDouble()}, veteran {reader.ReadBoolean()}");
            int count = reader.ReadByte();
            for (int i = 0; i < count; i++)
                Console.WriteLine($"  item {reader.ReadInt32()}, {reader.BaseStream.Length - reader.BaseStream.Position} bytes left");
        }

        string path = "saves/slot2/brynja.sav";
        Console.WriteLine($"{Path.GetFileNameWithoutExtension(path)} ({Path.GetExtension(path)}) backs up to {Path.ChangeExtension(path, ".bak")}");
    }
}
