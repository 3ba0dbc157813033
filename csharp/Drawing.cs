// Shapes, text and sprites, as <clave/draw.h> has them. Add this file beside Clave.cs.
using System;
using System.Runtime.InteropServices;

namespace Clave
{
    [StructLayout(LayoutKind.Sequential)]
    public struct Sprite
    {
        /// <summary>In the image, before it turns about its middle by degrees counterclockwise.</summary>
        public float X, Y, Width, Height, Angle, Opacity;

        /// <summary>All zeros for the whole sheet.</summary>
        public float SourceX, SourceY, SourceWidth, SourceHeight;

        public Sprite(float x, float y, float width, float height, float angle = 0, float opacity = 1) : this()
        {
            X = x; Y = y; Width = width; Height = height; Angle = angle; Opacity = opacity;
        }
    }

    /// <summary>Things to draw, in order. A setting holds for those that are added after it.</summary>
    public sealed class Batch : Handle
    {
        public Batch(Context context) { Native.Check(Native.clave_batch_create(context, out handle)); }

        /// <summary>A CSS name, or hex such as "#c33".</summary>
        public Batch SetColor(string color) => Then(Native.clave_batch_set_color(this, Native.Utf8(color)));

        public Batch SetColor(float red, float green, float blue, float alpha = 1) =>
            Then(Native.clave_batch_set_rgba(this, red, green, blue, alpha));

        public Batch SetLinearGradient(
            float x0, float y0, float x1, float y1, string[] colors, float[] stops = null) =>
            Then(Native.clave_batch_set_linear_gradient(
                this, x0, y0, x1, y1, Length(colors, stops), colors, stops));

        public Batch SetRadialGradient(float x, float y, float radius, string[] colors, float[] stops = null) =>
            Then(Native.clave_batch_set_radial_gradient(this, x, y, radius, Length(colors, stops), colors, stops));

        /// <summary>Paints with an image, which repeats.</summary>
        public Batch SetPicture(DeviceArray picture) => Then(Native.clave_batch_set_picture(this, picture));

        public Batch SetOpacity(float opacity) => Then(Native.clave_batch_set_opacity(this, opacity));

        /// <summary>A width of 0 fills. A null join or cap leaves that to the shape.</summary>
        public Batch SetStroke(float width, string join = null, string cap = null) =>
            Then(Native.clave_batch_set_ends(this, Native.Utf8(join), Native.Utf8(cap)))
                .Then(Native.clave_batch_set_stroke(this, width));

        /// <summary>Lengths that are drawn and left out by turns; null for solid lines.</summary>
        public Batch SetDash(float[] lengths, float offset = 0) =>
            Then(Native.clave_batch_set_dash(this, Length(lengths, null), lengths, offset));

        /// <summary>"nonzero" or "evenodd".</summary>
        public Batch SetRule(string rule) => Then(Native.clave_batch_set_rule(this, Native.Utf8(rule)));

        /// <summary>Moves (x, y) to (a*x + b*y + c, d*x + e*y + f). With no arguments, nothing moves.</summary>
        public Batch SetTransform(float a = 1, float b = 0, float c = 0, float d = 0, float e = 1, float f = 0) =>
            Then(Native.clave_batch_set_transform(this, new[] { a, b, c, d, e, f }));

        /// <summary>A path in the image's own pixels, or null.</summary>
        public Batch SetClip(string path) => Then(Native.clave_batch_set_clip(this, Native.Utf8(path)));

        /// <summary>For sprites.</summary>
        public Batch SetBlending(string mode = "normal", string filter = "bilinear") =>
            Then(Native.clave_batch_set_blending(this, Native.Utf8(mode), Native.Utf8(filter)));

        public Batch SetFont(string font) => Then(Native.clave_batch_set_font(this, Native.Utf8(font)));

        public Batch SetAlign(string align) => Then(Native.clave_batch_set_align(this, Native.Utf8(align)));

        public Batch Rect(float x, float y, float width, float height, float radius = 0) =>
            Then(Native.clave_batch_rounded_rect(this, x, y, width, height, radius));

        public Batch Line(float x0, float y0, float x1, float y1) =>
            Then(Native.clave_batch_line(this, x0, y0, x1, y1));

        public Batch Circle(float x, float y, float radius) =>
            Then(Native.clave_batch_circle(this, x, y, radius));

        public Batch Ellipse(float x, float y, float radiusX, float radiusY) =>
            Then(Native.clave_batch_ellipse(this, x, y, radiusX, radiusY));

        public Batch Arc(float x, float y, float radius, float start, float end) =>
            Then(Native.clave_batch_arc(this, x, y, radius, start, end));

        public Batch Pie(float x, float y, float radius, float start, float end) =>
            Then(Native.clave_batch_pie(this, x, y, radius, start, end));

        /// <summary>In SVG's syntax.</summary>
        public Batch Path(string data) => Then(Native.clave_batch_path(this, Native.Utf8(data)));

        public Batch Polyline(float[] x, float[] y) => Then(Native.clave_batch_polyline(this, Length(x, y), x, y));

        public Batch Polygon(float[] x, float[] y) => Then(Native.clave_batch_polygon(this, Length(x, y), x, y));

        public Batch Text(float x, float y, string words, float size = 16) =>
            Then(Native.clave_batch_text(this, x, y, Native.Utf8(words), size));

        public Batch Sprites(DeviceArray sheet, params Sprite[] sprites) =>
            Then(Native.clave_batch_sprites(this, sheet, Length(sprites, null), sprites));

        /// <summary>Removes the shapes, and keeps the settings.</summary>
        public Batch Clear() => Then(Native.clave_batch_clear(this));

        /// <summary>The shapes over an image, as a new one of floats.</summary>
        public DeviceArray Draw(DeviceArray image)
        {
            IntPtr result;
            Native.Check(Native.clave_batch_draw(this, image, out result));
            return new DeviceArray(result);
        }

        /// <summary>The same into an array, which may be the image.</summary>
        public void Draw(DeviceArray image, DeviceArray output) =>
            Native.Check(Native.clave_batch_draw_into(this, image, output));

        Batch Then(Status status) => Native.Then(status, this);

        static UIntPtr Length(Array first, Array second)
        {
            int length = first?.Length ?? 0;
            if (second != null && second.Length != length)
                throw new ClaveException(Status.Argument, $"the arrays have {length} and {second.Length} elements");
            return (UIntPtr)length;
        }

        protected override bool ReleaseHandle()
        {
            Native.clave_batch_release(handle);
            return true;
        }
    }

    static partial class Native
    {
        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_rounded_rect(
            Batch batch, float x, float y, float width, float height, float radius);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_line(Batch batch, float x0, float y0, float x1, float y1);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_circle(Batch batch, float x, float y, float radius);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_ellipse(
            Batch batch, float x, float y, float radiusX, float radiusY);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_arc(
            Batch batch, float x, float y, float radius, float start, float end);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_pie(
            Batch batch, float x, float y, float radius, float start, float end);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_clear(Batch batch);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_color(Batch batch, byte[] color);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_rgba(Batch batch, float r, float g, float b, float a);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_linear_gradient(
            Batch batch, float x0, float y0, float x1, float y1, UIntPtr count, string[] colors, float[] stops);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_radial_gradient(
            Batch batch, float x, float y, float radius, UIntPtr count, string[] colors, float[] stops);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_picture(Batch batch, DeviceArray picture);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_opacity(Batch batch, float opacity);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_stroke(Batch batch, float width);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_ends(Batch batch, byte[] join, byte[] cap);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_dash(
            Batch batch, UIntPtr count, float[] lengths, float offset);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_rule(Batch batch, byte[] rule);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_transform(Batch batch, float[] matrix);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_clip(Batch batch, byte[] path);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_blending(Batch batch, byte[] mode, byte[] filter);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_font(Batch batch, byte[] font);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_set_align(Batch batch, byte[] align);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_path(Batch batch, byte[] data);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_polyline(Batch batch, UIntPtr count, float[] x, float[] y);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_polygon(Batch batch, UIntPtr count, float[] x, float[] y);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_text(
            Batch batch, float x, float y, byte[] words, float size);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_sprites(
            Batch batch, DeviceArray sheet, UIntPtr count, Sprite[] sprites);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_draw(Batch batch, DeviceArray image, out IntPtr result);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_draw_into(
            Batch batch, DeviceArray image, DeviceArray output);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status clave_batch_create(Context context, out IntPtr batch);

        [DllImport(Library, CallingConvention = C)]
        public static extern void clave_batch_release(IntPtr batch);
    }
}
