// Image files, raw pixels and a window, as <clave/image.h> and <clave/window.h> have them. Add this file
// beside Clave.cs. Outside Windows they need libclave_io and libclave_gl.
using System;
using System.Runtime.InteropServices;

namespace Clave
{
    /// <summary>PNG, JPEG, WebP, TIFF and BMP.</summary>
    public static class ImageFile
    {
        /// <summary>Upright, as height x width x channels.</summary>
        public static DeviceArray Read(Context context, string path)
        {
            IntPtr image;
            byte[] name = Native.Utf8(path);
            Native.Check(Native.IsWindows ? OnWindows.clave_image_read(context, name, out image)
                                          : OnPosix.clave_image_read(context, name, out image));
            return new DeviceArray(image);
        }

        /// <summary>In the format of the path's extension. The quality is from 1 to 100, or 0 for 90.</summary>
        public static void Write(DeviceArray image, string path, int quality = 0) =>
            Native.Check(Native.IsWindows ? OnWindows.clave_image_write(image, Native.Utf8(path), quality)
                                          : OnPosix.clave_image_write(image, Native.Utf8(path), quality));
    }

    /// <summary>The bytes of one pixel, in the order of memory. X is ignored, and written as 255.</summary>
    public enum PixelBytes { Gray, Rgb, Bgr, Rgbx, Bgrx, Rgba, Bgra, RgbaPremultiplied, BgraPremultiplied }

    /// <summary>
    /// Any library's bitmap, while it is locked. `top` is the start of the top row, and `stride` the
    /// bytes from a row to the next one down, which is negative if the bitmap is bottom-up.
    /// </summary>
    public static class Pixels
    {
        /// <summary>As height x width x channels of Unorm8: grey, RGB or RGBA, with straight alpha.</summary>
        public static DeviceArray Upload(Context context, PixelBytes bytes, int width, int height, int stride, IntPtr top)
        {
            IntPtr image;
            Native.Check(Native.IsWindows
                ? OnWindows.clave_image_from_pixels(context, bytes, width, height, stride, top, out image)
                : OnPosix.clave_image_from_pixels(context, bytes, width, height, stride, top, out image));
            return new DeviceArray(image);
        }

        /// <summary>From an image of that size. Floats run from 0 to 1, and are rounded and clamped.</summary>
        public static void Download(DeviceArray image, PixelBytes bytes, int width, int height, int stride, IntPtr top) =>
            Native.Check(Native.IsWindows
                ? OnWindows.clave_image_read_pixels(image, bytes, width, height, stride, top)
                : OnPosix.clave_image_read_pixels(image, bytes, width, height, stride, top));
    }

    [Flags]
    public enum MouseButtons { None = 0, Left = 1, Right = 2, Middle = 4 }

    /// <summary>It belongs to the main thread, which must also be the one to dispose of it.</summary>
    public sealed class Window : Handle
    {
        /// <summary>With no size it takes its first picture's.</summary>
        public Window(int width = 0, int height = 0, string title = "Clave")
        {
            // In the package, the display's library finds the core only once that is loaded.
            Native.clave_version();
            Native.Check(Native.IsWindows ? OnWindows.clave_window_open(Native.Utf8(title), width, height, out handle)
                                          : OnPosix.clave_window_open(Native.Utf8(title), width, height, out handle));
            GC.SuppressFinalize(this);
        }

        public void SetTitle(string title) =>
            Native.Check(Native.IsWindows ? OnWindows.clave_window_set_title(this, Native.Utf8(title))
                                          : OnPosix.clave_window_set_title(this, Native.Utf8(title)));

        public void Show(DeviceArray picture) =>
            Native.Check(Native.IsWindows ? OnWindows.clave_window_present(this, picture)
                                          : OnPosix.clave_window_present(this, picture));

        /// <summary>Takes in what the user has done, or waits so long for it. False once they close it.</summary>
        public bool Poll(double seconds = 0) =>
            (Native.IsWindows ? OnWindows.clave_window_poll(this, seconds) : OnPosix.clave_window_poll(this, seconds)) != 0;

        /// <summary>A key is called by what it types, such as "a", or by a name, such as "left".</summary>
        public bool IsDown(string key) =>
            (Native.IsWindows ? OnWindows.clave_window_key_is_down(this, Native.Utf8(key))
                              : OnPosix.clave_window_key_is_down(this, Native.Utf8(key))) != 0;

        /// <summary>The oldest press that has not been taken yet, or null.</summary>
        public string NextKey()
        {
            IntPtr key = Native.IsWindows ? OnWindows.clave_window_next_key(this) : OnPosix.clave_window_next_key(this);
            return key == IntPtr.Zero ? null : Native.Text(key);
        }

        /// <summary>The pointer's place is in the picture's pixels.</summary>
        public MouseButtons Mouse(out double x, out double y) =>
            Native.IsWindows ? OnWindows.clave_window_mouse(this, out x, out y)
                             : OnPosix.clave_window_mouse(this, out x, out y);

        public void Size(out long width, out long height)
        {
            if (Native.IsWindows)
                OnWindows.clave_window_size(this, out width, out height);
            else
                OnPosix.clave_window_size(this, out width, out height);
        }

        protected override bool ReleaseHandle()
        {
            if (Native.IsWindows)
                OnWindows.clave_window_close(handle);
            else
                OnPosix.clave_window_close(handle);
            return true;
        }
    }

    static class OnPosix
    {
        const string Files = "clave_io", Display = "clave_gl";
        const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Files, CallingConvention = C)]
        public static extern Status clave_image_read(Context context, byte[] path, out IntPtr image);

        [DllImport(Files, CallingConvention = C)]
        public static extern Status clave_image_write(DeviceArray image, byte[] path, int quality);

        [DllImport(Files, CallingConvention = C)]
        public static extern Status clave_image_from_pixels(
            Context context, PixelBytes format, long width, long height, long pitch, IntPtr pixels, out IntPtr image);

        [DllImport(Files, CallingConvention = C)]
        public static extern Status clave_image_read_pixels(
            DeviceArray image, PixelBytes format, long width, long height, long pitch, IntPtr pixels);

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

    /// <summary>The same, where one DLL holds all.</summary>
    static class OnWindows
    {
        const string Files = "clave", Display = "clave";
        const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Files, CallingConvention = C)]
        public static extern Status clave_image_read(Context context, byte[] path, out IntPtr image);

        [DllImport(Files, CallingConvention = C)]
        public static extern Status clave_image_write(DeviceArray image, byte[] path, int quality);

        [DllImport(Files, CallingConvention = C)]
        public static extern Status clave_image_from_pixels(
            Context context, PixelBytes format, long width, long height, long pitch, IntPtr pixels, out IntPtr image);

        [DllImport(Files, CallingConvention = C)]
        public static extern Status clave_image_read_pixels(
            DeviceArray image, PixelBytes format, long width, long height, long pitch, IntPtr pixels);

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
