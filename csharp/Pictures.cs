// Image files and a window, as <clave/image.h> and <clave/window.h> have them. Add this file beside
// Clave.cs. Outside Windows they need libclave_io and libclave_gl.
using System;
using System.Runtime.InteropServices;

namespace Clave
{
    /// <summary>PNG, JPEG, WebP, TIFF and BMP.</summary>
    public static class ImageFile
    {
        static bool IsOneLibrary => Environment.OSVersion.Platform == PlatformID.Win32NT;

        /// <summary>Upright, as height x width x channels.</summary>
        public static DeviceArray Read(Context context, string path)
        {
            IntPtr image;
            Native.Check(IsOneLibrary ? Native.ReadOnWindows(context, Native.Utf8(path), out image)
                                      : Native.clave_image_read(context, Native.Utf8(path), out image));
            return new DeviceArray(image);
        }

        /// <summary>In the format of the path's extension. The quality is from 1 to 100, or 0 for 90.</summary>
        public static void Write(DeviceArray image, string path, int quality = 0) =>
            Native.Check(IsOneLibrary ? Native.WriteOnWindows(image, Native.Utf8(path), quality)
                                      : Native.clave_image_write(image, Native.Utf8(path), quality));
    }

    [Flags]
    public enum MouseButtons { None = 0, Left = 1, Right = 2, Middle = 4 }

    /// <summary>It belongs to the main thread, which must also be the one to dispose of it.</summary>
    public sealed class Window : Handle
    {
        /// <summary>With no size it takes its first picture's.</summary>
        public Window(int width = 0, int height = 0, string title = "Clave")
        {
            Native.Check(Native.clave_window_open(Native.Utf8(title), width, height, out handle));
            GC.SuppressFinalize(this);
        }

        public void SetTitle(string title) => Native.Check(Native.clave_window_set_title(this, Native.Utf8(title)));

        public void Show(DeviceArray picture) => Native.Check(Native.clave_window_present(this, picture));

        /// <summary>Takes in what the user has done, or waits so long for it. False once they close it.</summary>
        public bool Poll(double seconds = 0) => Native.clave_window_poll(this, seconds) != 0;

        /// <summary>A key is called by what it types, such as "a", or by a name, such as "left".</summary>
        public bool IsDown(string key) => Native.clave_window_key_is_down(this, Native.Utf8(key)) != 0;

        /// <summary>The oldest press that has not been taken yet, or null.</summary>
        public string NextKey()
        {
            IntPtr key = Native.clave_window_next_key(this);
            return key == IntPtr.Zero ? null : Native.Text(key);
        }

        /// <summary>The pointer's place is in the picture's pixels.</summary>
        public MouseButtons Mouse(out double x, out double y) => Native.clave_window_mouse(this, out x, out y);

        public void Size(out long width, out long height) => Native.clave_window_size(this, out width, out height);

        protected override bool ReleaseHandle()
        {
            Native.clave_window_close(handle);
            return true;
        }
    }

    static partial class Native
    {
        const string Files = "clave_io", Display = "clave_gl";

        [DllImport(Files, CallingConvention = C)]
        public static extern Status clave_image_read(Context context, byte[] path, out IntPtr image);

        [DllImport(Files, CallingConvention = C)]
        public static extern Status clave_image_write(DeviceArray image, byte[] path, int quality);

        [DllImport(Library, EntryPoint = "clave_image_read", CallingConvention = C)]
        public static extern Status ReadOnWindows(Context context, byte[] path, out IntPtr image);

        [DllImport(Library, EntryPoint = "clave_image_write", CallingConvention = C)]
        public static extern Status WriteOnWindows(DeviceArray image, byte[] path, int quality);

        [DllImport(Display, CallingConvention = C)]
        public static extern Status clave_window_open(
            byte[] title, long width, long height, out IntPtr window);

        [DllImport(Display, CallingConvention = C)]
        public static extern Status clave_window_set_title(Window window, byte[] title);

        [DllImport(Display, CallingConvention = C)]
        public static extern Status clave_window_present(Window window, DeviceArray picture);

        [DllImport(Display, CallingConvention = C)]
        public static extern int clave_window_poll(Window window, double seconds);

        [DllImport(Display, CallingConvention = C)]
        public static extern int clave_window_key_is_down(Window window, byte[] key);

        [DllImport(Display, CallingConvention = C)]
        public static extern IntPtr clave_window_next_key(Window window);

        [DllImport(Display, CallingConvention = C)]
        public static extern MouseButtons clave_window_mouse(Window window, out double x, out double y);

        [DllImport(Display, CallingConvention = C)]
        public static extern void clave_window_size(Window window, out long width, out long height);

        [DllImport(Display, CallingConvention = C)]
        public static extern void clave_window_close(IntPtr window);
    }
}
