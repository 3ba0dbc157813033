// A formula, a kernel and an error, from C#: mcs scores.cs ../csharp/Clave.cs && mono scores.exe
using System;
using System.Globalization;
using System.Linq;
using Clave;

static class Scores
{
    const string Source = "kernel void scale(global float *z, float by) { z[get_global_id(0)] *= by; }";

    static void Print(DeviceArray array) => Console.WriteLine(string.Join(
        " ", array.Read<float>().Select(value => value.ToString(CultureInfo.InvariantCulture))));

    static void Main()
    {
        using (var context = new Context())
        using (var a = context.Upload(new float[] { 2, 4, 4, 4, 5, 5, 7, 9 }))
        using (var formula = new Formula(context, "(a - mean(a)) / std(a)"))
        using (var z = formula.Set("a", a).Run()[0])
        using (var kernel = new Kernel(context, Source))
        {
            Print(z);
            kernel.Set("z", z).Set("by", 10).Run();
            Print(z);
            try
            {
                new Formula(context, "maen(a)").Set("a", a).Run();
            }
            catch (ClaveException error)
            {
                Console.WriteLine(error.Message);
            }
        }
    }
}
