using System;
using System.Buffers.Binary;
using System.IO;
using System.Linq;
using System.Text;

class Program
{
    static byte[] Pack(string title, short[] samples)
    {
        using var stream = new MemoryStream();
        using (var writer = new BinaryWriter(stream, Encoding.UTF8, leaveOpen: true))
        {
            writer.Write("SND1"u8);
            writer.Write((ushort)samples.Length);
            foreach (short s in samples) writer.Write(s);
            writer.Write(title);
        }
        return stream.ToArray();
    }
    static void Amplify(Span<byte> data, float gain)
    {
        for (; data.Length >= 2; data = data[2..])
        {
            float louder = BinaryPrimitives.ReadInt16LittleEndian(data) * gain;
            BinaryPrimitives.WriteInt16LittleEndian(data, (short)Math.Clamp(louder, short.MinValue, short.MaxValue));
        }
    }
    static void Main()
    {
        byte[] file = Pack("señal", [0, 1200, -15000, 30000, -7]);
        int count = BitConverter.ToUInt16(file, 4);
        Amplify(file.AsSpan(6, count * 2), 2.5f);
        for (int at = 0; at < file.Length; at += 8)
            Console.WriteLine($"{at:x4} {BitConverter.ToString(file, at, Math.Min(8, file.Length - at))}");
        using var reader = new BinaryReader(new MemoryStream(file));
        Console.WriteLine(Encoding.ASCII.GetString(reader.ReadBytes(4)));
        var samples = Enumerable.Range(0, reader.ReadUInt16()).Select(_ => reader.ReadInt16()).ToArray();
        Console.WriteLine($"{reader.ReadString()}: {string.Join(" ", samples)}");
        try { reader.ReadInt32(); }
        catch (EndOfStreamException) { Console.WriteLine("end"); }
    }
}
