// Draws a badge on a picture, saves it, and with a third argument shows it until a key is pressed.
//     mcs badge.cs Clave.cs Drawing.cs Pictures.cs && mono badge.exe photo.jpg out.png show
using System;
using Clave;

static class Badge
{
    static void Main(string[] arguments)
    {
        using (var context = new Context())
        using (var photo = ImageFile.Read(context, arguments[0]))
        using (var batch = new Batch(context))
        {
            batch.SetLinearGradient(0, 10, 0, 70, new[] { "gold", "tomato" }).Rect(10, 10, 200, 60, radius: 16);
            batch.SetColor("white").SetStroke(2).SetDash(new float[] { 6, 3 }).Rect(15, 15, 190, 50, radius: 12);
            batch.SetStroke(4, cap: "round").SetDash(null).Path("M 175 40 l 8 9 l 12 -18");
            batch.SetStroke(0).SetColor("black").Text(75, 49, "Café", 26);
            batch.Sprites(photo, new Sprite(28, 25, 36, 30, angle: 15));
            using (var result = batch.Draw(photo))
            {
                ImageFile.Write(result, arguments[1]);
                if (arguments.Length > 2)
                    Show(result);
            }
        }
    }

    static void Show(DeviceArray picture)
    {
        using (var window = new Window(title: "Badge"))
        {
            window.Show(picture);
            string key = null;
            while (key == null && window.Poll(0.1))
                key = window.NextKey();
            Console.WriteLine(key);
        }
    }
}
