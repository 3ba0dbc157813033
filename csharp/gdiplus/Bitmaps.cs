// The bitmaps of System.Drawing. Add this file beside Pictures.cs, in a project that has that library.
#if CLAVE_PACKAGE
// .NET Standard has a Rectangle too.
extern alias gdiplus;
using Rectangle = gdiplus::System.Drawing.Rectangle;
#endif
using System.Drawing;
using System.Drawing.Imaging;

namespace Clave
{
    /// <summary>
    /// Copies to and from System.Drawing. An image is height x width x channels, in the order RGB or
    /// RGBA, from 0 to 1 and with straight alpha.
    /// </summary>
    public static class Bitmaps
    {
        /// <summary>A locked bitmap, or part of one, of 24 or 32 bits a pixel.</summary>
        public static DeviceArray Upload(Context context, BitmapData locked) =>
            Pixels.Upload(context, BytesOf(locked), locked.Width, locked.Height, locked.Stride, locked.Scan0);

        /// <summary>Into a locked bitmap of the image's size. If that has no alpha, over white.</summary>
        public static void Download(DeviceArray image, BitmapData locked) =>
            Pixels.Download(image, BytesOf(locked), locked.Width, locked.Height, locked.Stride, locked.Scan0);

        /// <summary>A bitmap of any format, with a palette too.</summary>
        public static DeviceArray Upload(Context context, Bitmap bitmap)
        {
            BitmapData locked = Lock(bitmap, ImageLockMode.ReadOnly);
            try { return Upload(context, locked); }
            finally { bitmap.UnlockBits(locked); }
        }

        public static void Download(DeviceArray image, Bitmap bitmap)
        {
            // Were it only for writing, a failure could leave the bitmap without its pixels.
            BitmapData locked = Lock(bitmap, ImageLockMode.ReadWrite);
            try { Download(image, locked); }
            finally { bitmap.UnlockBits(locked); }
        }

        /// <summary>GDI+ converts the formats that Clave does not take.</summary>
        static BitmapData Lock(Bitmap bitmap, ImageLockMode mode)
        {
            PixelFormat format = bitmap.PixelFormat;
            bool hasAlpha = Image.IsAlphaPixelFormat(format) || (bitmap.Flags & (int)ImageFlags.HasAlpha) != 0;
            if (BytesOf(format) == null)
                format = hasAlpha ? PixelFormat.Format32bppArgb : PixelFormat.Format24bppRgb;
            return bitmap.LockBits(new Rectangle(0, 0, bitmap.Width, bitmap.Height), mode, format);
        }

        static PixelBytes? BytesOf(PixelFormat format)
        {
            switch (format)
            {
                case PixelFormat.Format24bppRgb: return PixelBytes.Bgr;
                case PixelFormat.Format32bppRgb: return PixelBytes.Bgrx;
                case PixelFormat.Format32bppArgb: return PixelBytes.Bgra;
                case PixelFormat.Format32bppPArgb: return PixelBytes.BgraPremultiplied;
                default: return null;
            }
        }

        static PixelBytes BytesOf(BitmapData locked)
        {
            PixelBytes? bytes = BytesOf(locked.PixelFormat);
            if (bytes == null)
                throw new ClaveException(Status.Argument,
                    $"the bitmap is locked as {locked.PixelFormat}; lock it as Format24bppRgb or Format32bppArgb, " +
                    "or if its bytes are levels of grey, use Pixels with PixelBytes.Gray");
            return bytes.Value;
        }
    }
}
