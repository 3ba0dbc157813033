// Prints what tests/packaging/test_c_sharp.py compares with NumPy, a name and its values to a line. That
// writes the method Cases.
using System;
using System.Collections;
using System.Drawing;
using System.Drawing.Imaging;
using System.Globalization;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using Clave;
using static Clave.Functions;

static partial class Program
{
    const int Width = 5, Height = 3, Padding = 3;
    static readonly Context context = new Context();

    static void Print(string name, IEnumerable values) => Console.WriteLine(name + "\t" + string.Join(
        " ", values.Cast<object>().Select(value => Convert.ToString(value, CultureInfo.InvariantCulture))));

    static void Show(string name, ArrayExpression expression)
    {
        using (DeviceArray result = expression)
        {
            Print(name + " is", new object[] { result.Type }.Concat(result.Shape.Cast<object>()));
            Print(name, Cast(result, ElementType.F64).Read<double>());
        }
    }

    static void Refuse(string name, Func<object> mistake)
    {
        try
        {
            Print(name, new[] { "accepted", mistake() });
        }
        catch (Exception error) when (error is ClaveException || error is ObjectDisposedException)
        {
            Print(name, new[] { error.GetType().Name, error.Message.Split('\r', '\n')[0] });
        }
    }

    static void Fusion()
    {
        DeviceArray a = context.Upload(new float[1 << 20]), b = context.Upload(new float[1 << 20]);
        Print("plan", new[] { Sqrt(Where(a > b, a + b * 2, 1 - a)).Explain().Split('\n')[0] });
        ArrayExpression shared = a + 1, chain = a[0];
        Print("together", ArrayExpression.Compute(Sum(shared), Max(shared * 3)).Select(one => one.Read<float>()[0]));
        for (int i = 0; i < 60; i++)
            shared += shared;
        Print("doubled", new[] { Log2(shared[0]).ToDouble() });
        for (int i = 0; i < 3000; i++)
            chain += 1;
        // With as little stack as Windows gives a thread.
        var thread = new Thread(() => Print("chain", new[] { chain.ToInt64() }), 1 << 20);
        thread.Start();
        thread.Join();
        for (int i = 0; i < 3; i++)
            a += 2;
        Print("assigned", new[] { All(Equal(a, 6)).ToBoolean() });
    }

    static void Mistakes()
    {
        DeviceArray a = context.Upload(new float[2]), b = context.Upload(new float[3]);
        Refuse("shapes", () => (a + b).Compute());
        Refuse("index", () => a[2].ToDouble());
        Refuse("not one", () => (a + 1).ToDouble());
        Refuse("no array", () => Sqrt(2).ToDouble());
        Refuse("not uploaded", () => ArrayExpression.Of($"{a} + {new float[2]}"));
        Refuse("contexts", () => (a + new Context().Upload(new float[2])).Compute());
        ArrayExpression late = b * 2;
        b.Dispose();
        Refuse("disposed", () => late.Compute());
    }

    /// <summary>Both ways, between memory with these rows and the device.</summary>
    static void Rows(PixelFormat format, int direction)
    {
        int stride = Width * Image.GetPixelFormatSize(format) / 8 + Padding;
        byte[] bytes = Enumerable.Range(0, stride * Height).Select(i => (byte)(40 + i * 3)).ToArray();
        GCHandle pin = GCHandle.Alloc(bytes, GCHandleType.Pinned);
        var locked = new BitmapData {
            Width = Width, Height = Height, PixelFormat = format, Stride = stride * direction,
            Scan0 = pin.AddrOfPinnedObject() + (direction < 0 ? stride * (Height - 1) : 0),
        };
        DeviceArray image = Bitmaps.Upload(context, locked);
        Print($"{format} {direction} up", image.Read<byte>());
        Bitmaps.Download(1 - image, locked);
        Print($"{format} {direction} down", bytes);
        pin.Free();
    }

    static int[] ColorsOf(Bitmap bitmap) => Enumerable.Range(0, Width * Height)
        .Select(i => bitmap.GetPixel(i % Width, i / Width))
        .SelectMany(color => new int[] { color.R, color.G, color.B, color.A }).ToArray();

    static void RealBitmaps()
    {
        var bitmap = new Bitmap(Width, Height, PixelFormat.Format32bppArgb);
        for (int i = 0; i < Width * Height; i++)
            bitmap.SetPixel(i % Width, i / Width, Color.FromArgb(200 + i, i, 50 + i, 100 + i));
        DeviceArray image = Bitmaps.Upload(context, bitmap);
        Print("bitmap", image.Read<byte>());
        ImageFile.Write(image, "é.png");
        Print("file", ImageFile.Read(context, "é.png").Read<byte>());

        BitmapData part = bitmap.LockBits(new Rectangle(0, 0, 3, 2), ImageLockMode.ReadWrite, bitmap.PixelFormat);
        Bitmaps.Download(1 - Bitmaps.Upload(context, part), part);
        Refuse("size", () => { Bitmaps.Download(image, part); return null; });
        bitmap.UnlockBits(part);
        Print("part", ColorsOf(bitmap));

        var opaque = new Bitmap(Width, Height, PixelFormat.Format24bppRgb);
        Bitmaps.Download(ArrayExpression.Of($"{image}[..., :3]"), opaque);
        Print("opaque", ColorsOf(opaque));

        var indexed = new Bitmap(Width, Height, PixelFormat.Format8bppIndexed);
        ColorPalette palette = indexed.Palette;
        palette.Entries[0] = Color.FromArgb(1, 2, 3);
        indexed.Palette = palette;
        Print("palette", ArrayExpression.Of($"{Bitmaps.Upload(context, indexed)}[0, 0, :3] * 255").Read<float>());
        Refuse("indexed", () => Bitmaps.Upload(context, new BitmapData { PixelFormat = indexed.PixelFormat }));
    }

    static void Main()
    {
        // A decimal comma must not reach a formula.
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.CurrentCulture = culture;
        Cases();
        Fusion();
        Mistakes();
        foreach (string format in new[] { "24bppRgb", "32bppRgb", "32bppArgb", "32bppPArgb" })
            foreach (int direction in new[] { 1, -1 })
                Rows((PixelFormat)Enum.Parse(typeof(PixelFormat), "Format" + format), direction);
        RealBitmaps();
    }
}
