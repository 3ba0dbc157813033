// Clave for C#. Without the NuGet package, add this file to a project, and put clave.dll beside the
// program or install libclave.so. A library that holds it must not be called Clave.dll, which on
// Windows is the same name.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Clave
{
    public enum Status { Ok, Argument, Formula, Device, Memory, Data, File, Kernel }

    public enum ElementType
    {
        Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64, Unorm8, Unorm16, C64, C128
    }

    public sealed class ClaveException : Exception
    {
        public Status Status { get; }

        internal ClaveException(Status status, string message) : base(message) { Status = status; }
    }

    /// <summary>A handle of the library's, which Dispose or the garbage collector releases.</summary>
    public abstract class Handle : SafeHandle
    {
        protected Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    /// <summary>A device, or several. Any number of threads may share one.</summary>
    public sealed class Context : Handle
    {
        /// <summary>"gpu", "cpu", "all", an index or part of a name; null is the fastest.</summary>
        public Context(string device = null)
        {
            Native.Check(Native.clave_context_create(Native.Utf8(device), out handle));
        }

        public string DeviceName => Native.Text(Native.clave_context_device_name(this));

        /// <summary>Copies an array of numbers or bool, of any rank, to the device.</summary>
        public DeviceArray Upload(Array data)
        {
            long[] shape = Enumerable.Range(0, data.Rank).Select(data.GetLongLength).ToArray();
            IntPtr array;
            using (var pin = new Pin(data))
                Native.Check(Native.clave_array_create(this, pin.Type, (UIntPtr)data.Rank, shape,
                                                       pin.Address, out array));
            return new DeviceArray(array);
        }

        public void Wait() => Native.Check(Native.clave_context_wait(this));

        protected override bool ReleaseHandle()
        {
            Native.clave_context_release(handle);
            return true;
        }
    }

    /// <summary>An array that lives on a device.</summary>
    public sealed partial class DeviceArray : Handle
    {
        /// <summary>The garbage collector must know, or a loop that drops arrays fills the device.</summary>
        readonly long pressure;

        internal DeviceArray(IntPtr array)
        {
            handle = array;
            long bytes = Native.clave_array_size(this) * (long)Native.clave_type_size(Type);
            pressure = Math.Max(1, Math.Min(bytes, int.MaxValue));
            GC.AddMemoryPressure(pressure);
        }

        public ElementType Type => Native.clave_array_type(this);

        public long[] Shape
        {
            get
            {
                var shape = new long[(int)Native.clave_array_rank(this)];
                Marshal.Copy(Native.clave_array_shape(this), shape, 0, shape.Length);
                GC.KeepAlive(this);
                return shape;
            }
        }

        /// <summary>Waits for the elements, and gives them row by row. T must be their type.</summary>
        public T[] Read<T>() where T : struct
        {
            var elements = new T[Native.clave_array_size(this)];
            using (var pin = new Pin(elements))
            {
                if (pin.Type != Pin.StoredAs(Type))
                    throw new ClaveException(Status.Argument, $"the array is {Type}, not {pin.Type}");
                Native.Check(Native.clave_array_read(this, pin.Address, pin.Bytes));
            }
            return elements;
        }

        protected override bool ReleaseHandle()
        {
            Native.clave_array_release(handle);
            GC.RemoveMemoryPressure(pressure);
            return true;
        }
    }

    /// <summary>A compiled formula. It belongs to one thread at a time.</summary>
    public sealed class Formula : Handle
    {
        public Formula(Context context, string text)
        {
            Native.Check(Native.clave_formula_create(context, Native.Utf8(text), IntPtr.Zero, out handle));
        }

        /// <summary>In the context of an array.</summary>
        internal Formula(DeviceArray array, string text)
        {
            IntPtr context = Native.clave_array_context(array);
            Native.Check(Native.clave_formula_create(context, Native.Utf8(text), IntPtr.Zero, out handle));
            GC.KeepAlive(array);
        }

        public Formula Set(string name, DeviceArray array) =>
            Native.Then(Native.clave_formula_set_array(this, Native.Utf8(name), array), this);

        public Formula Set(string name, long value) =>
            Native.Then(Native.clave_formula_set_integer(this, Native.Utf8(name), value), this);

        public Formula Set(string name, double value) =>
            Native.Then(Native.clave_formula_set_float(this, Native.Utf8(name), value), this);

        /// <summary>Queues the work, and gives an array for each result.</summary>
        public DeviceArray[] Run()
        {
            var results = new IntPtr[(int)Native.clave_formula_result_count(this)];
            Native.Check(Native.clave_formula_run(this, (UIntPtr)results.Length, results));
            return results.Select(result => new DeviceArray(result)).ToArray();
        }

        /// <summary>The plan for the inputs now set, and its OpenCL C, for people to read.</summary>
        public string Explain()
        {
            IntPtr plan;
            Native.Check(Native.clave_formula_explain(this, out plan));
            string text = Native.Text(plan);
            GC.KeepAlive(this);
            return text;
        }

        protected override bool ReleaseHandle()
        {
            Native.clave_formula_release(handle);
            return true;
        }
    }

    /// <summary>A kernel of your own, in OpenCL C. It belongs to one thread at a time.</summary>
    public sealed class Kernel : Handle
    {
        public Kernel(Context context, string source, string name = null)
        {
            Native.Check(Native.clave_kernel_create(context, Native.Utf8(source), Native.Utf8(name), out handle));
        }

        public Kernel Set(string parameter, DeviceArray array) =>
            Native.Then(Native.clave_kernel_set_array(this, Native.Utf8(parameter), array), this);

        public Kernel Set(string parameter, long value) =>
            Native.Then(Native.clave_kernel_set_integer(this, Native.Utf8(parameter), value), this);

        public Kernel Set(string parameter, double value) =>
            Native.Then(Native.clave_kernel_set_float(this, Native.Utf8(parameter), value), this);

        /// <summary>The bytes that each work-group gets behind a local pointer.</summary>
        public Kernel SetLocal(string parameter, int bytes) =>
            Native.Then(Native.clave_kernel_set_local(this, Native.Utf8(parameter), (UIntPtr)bytes), this);

        /// <summary>The work-items. Until this is called, they follow the first array.</summary>
        public Kernel SetRange(params long[] sizes) =>
            Native.Then(Native.clave_kernel_set_range(this, (UIntPtr)sizes.Length, sizes), this);

        public Kernel SetGroup(params long[] sizes) =>
            Native.Then(Native.clave_kernel_set_group(this, (UIntPtr)sizes.Length, sizes), this);

        /// <summary>Launches it, and waits.</summary>
        public void Run() => Native.Check(Native.clave_kernel_run(this));

        protected override bool ReleaseHandle()
        {
            Native.clave_kernel_release(handle);
            return true;
        }
    }

    /// <summary>Keeps the garbage collector from moving an array.</summary>
    sealed class Pin : IDisposable
    {
        static readonly Dictionary<Type, ElementType> types = new Dictionary<Type, ElementType> {
            [typeof(bool)] = ElementType.Bool, [typeof(sbyte)] = ElementType.I8,
            [typeof(short)] = ElementType.I16, [typeof(int)] = ElementType.I32,
            [typeof(long)] = ElementType.I64, [typeof(byte)] = ElementType.U8,
            [typeof(ushort)] = ElementType.U16, [typeof(uint)] = ElementType.U32,
            [typeof(ulong)] = ElementType.U64, [typeof(float)] = ElementType.F32,
            [typeof(double)] = ElementType.F64,
        };

        GCHandle pinned;
        public readonly ElementType Type;
        public readonly UIntPtr Bytes;

        public Pin(Array array)
        {
            Type element = array.GetType().GetElementType();
            if (!types.TryGetValue(element, out Type))
                throw new ClaveException(Status.Argument, $"an array of {element.Name} is not one of numbers");
            Bytes = (UIntPtr)((ulong)array.LongLength * (ulong)Native.clave_type_size(Type));
            pinned = GCHandle.Alloc(array, GCHandleType.Pinned);
        }

        public IntPtr Address => pinned.AddrOfPinnedObject();

        /// <summary>Types that C# lacks are read as their bits.</summary>
        public static ElementType StoredAs(ElementType type) =>
            type == ElementType.Unorm8 ? ElementType.U8
            : type == ElementType.Unorm16 || type == ElementType.F16 ? ElementType.U16 : type;

        public void Dispose() => pinned.Free();
    }

    static partial class Native
    {
        const string Library = "clave";
        const CallingConvention C = CallingConvention.Cdecl;

        public static bool IsWindows => Environment.OSVersion.Platform == PlatformID.Win32NT;

        /// <summary>
        /// .NET Framework does not look in the package's folder for the process's architecture. Once a
        /// DLL is loaded, though, its name finds it.
        /// </summary>
        static Native()
        {
            const int ImportsAreBesideIt = 8;
            string own = typeof(Native).Assembly.Location, program = AppDomain.CurrentDomain.BaseDirectory ?? "";
            // ASP.NET runs copies of the assemblies in its bin.
            string[] folders = { own == "" ? program : Path.GetDirectoryName(own), program, Path.Combine(program, "bin") };
            string file = Path.Combine("runtimes", IntPtr.Size == 8 ? "win-x64" : "win-x86", "native", "clave.dll");
            string path = folders.Select(folder => Path.Combine(folder, file)).FirstOrDefault(File.Exists);
            if (IsWindows && path != null)
                LoadLibraryExW(path, IntPtr.Zero, ImportsAreBesideIt);
        }

        public static void Check(Status status)
        {
            if (status != Status.Ok)
                throw new ClaveException(status, Text(clave_last_error()));
        }

        /// <summary>For calls that chain.</summary>
        public static T Then<T>(Status status, T handle)
        {
            Check(status);
            return handle;
        }

        public static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        public static string Text(IntPtr text)
        {
            var bytes = new List<byte>();
            for (byte next; (next = Marshal.ReadByte(text, bytes.Count)) != 0;)
                bytes.Add(next);
            return Encoding.UTF8.GetString(bytes.ToArray());
        }

        [DllImport("kernel32", CharSet = CharSet.Unicode)]
        static extern IntPtr LoadLibraryExW(string path, IntPtr reserved, int flags);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr clave_last_error();

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr clave_version();

        [DllImport(Library, CallingConvention = C)]
        public static extern UIntPtr clave_type_size(ElementType type);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_context_create(byte[] device, out IntPtr context);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr clave_context_device_name(Context context);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_context_wait(Context context);

        [DllImport(Library, CallingConvention = C)]
        public static extern void clave_context_release(IntPtr context);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_array_create(
            Context context, ElementType type, UIntPtr rank, long[] shape, IntPtr data, out IntPtr array);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr clave_array_context(DeviceArray array);

        [DllImport(Library, CallingConvention = C)]
        public static extern ElementType clave_array_type(DeviceArray array);

        [DllImport(Library, CallingConvention = C)]
        public static extern UIntPtr clave_array_rank(DeviceArray array);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr clave_array_shape(DeviceArray array);

        [DllImport(Library, CallingConvention = C)]
        public static extern long clave_array_size(DeviceArray array);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_array_read(DeviceArray array, IntPtr destination, UIntPtr bytes);

        [DllImport(Library, CallingConvention = C)]
        public static extern void clave_array_release(IntPtr array);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_formula_create(
            Context context, byte[] text, IntPtr options, out IntPtr formula);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_formula_create(
            IntPtr context, byte[] text, IntPtr options, out IntPtr formula);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_formula_explain(Formula formula, out IntPtr text);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_formula_set_array(Formula formula, byte[] name, DeviceArray array);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_formula_set_integer(Formula formula, byte[] name, long value);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_formula_set_float(Formula formula, byte[] name, double value);

        [DllImport(Library, CallingConvention = C)]
        public static extern UIntPtr clave_formula_result_count(Formula formula);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_formula_run(Formula formula, UIntPtr count, [Out] IntPtr[] results);

        [DllImport(Library, CallingConvention = C)]
        public static extern void clave_formula_release(IntPtr formula);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_kernel_create(
            Context context, byte[] source, byte[] name, out IntPtr kernel);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_kernel_set_array(Kernel kernel, byte[] parameter, DeviceArray array);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_kernel_set_integer(Kernel kernel, byte[] parameter, long value);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_kernel_set_float(Kernel kernel, byte[] parameter, double value);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_kernel_set_local(Kernel kernel, byte[] parameter, UIntPtr bytes);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_kernel_set_range(Kernel kernel, UIntPtr dimensions, long[] sizes);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_kernel_set_group(Kernel kernel, UIntPtr dimensions, long[] sizes);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_kernel_run(Kernel kernel);

        [DllImport(Library, CallingConvention = C)]
        public static extern void clave_kernel_release(IntPtr kernel);
    }
}
