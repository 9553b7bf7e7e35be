// Sandbox.cs: connects a C# game to Collision Sandbox. It works under any culture, and refers to no engine: it reads
// the shapes, vectors and matrices of MonoGame, FNA and System.Numerics by the names of their members.
//
// Record a trace, for `sandbox check trace.jsonl`:
//     var trace = new Sandbox.Trace("trace.jsonl");
//     trace.Add("wall", wallRectangle);            // before the first frame: what stands still
//     trace.BeginFrame();                          // in Update
//     trace.Add("player", playerRectangle);
//     trace.Expect("player", "wall", hit);         // optional: what your own code answered
//     trace.EndFrame();
//
// Record clicks, for `sandbox pick click.json`:
//     Sandbox.Click("click.json", view, projection, Window.ClientBounds, mouse.Position, ray, viewport: GraphicsDevice.Viewport);
//
// Answer `sandbox verify --run "mono Check.exe" circle rect`:
//     Sandbox.Serve(n => Hits(n[0], n[1], n[2], n[3], n[4], n[5], n[6]));
#pragma warning disable // written for every version of C#, so it has no nullable annotations

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

public static class Sandbox
{
    const int MaxClicks = 1000; // of one pick case; the next begins another
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    static readonly string[] Cells = "1234".SelectMany(row => "1234".Select(column => "M" + row + column)).ToArray();
    static readonly List<string> samples = new List<string>();
    static string lastCamera;

    // A name follows one shape from frame to frame.
    public sealed class Trace : IDisposable
    {
        readonly StreamWriter file;
        readonly List<string> shapes = new List<string>(), expect = new List<string>();
        readonly List<string> teleported = new List<string>(), values = new List<string>();
        bool hasHeader;

        public Trace(string path)
        {
            file = new StreamWriter(new FileStream(path, FileMode.Create, FileAccess.Write, FileShare.ReadWrite));
        }

        // A Rectangle, a BoundingBox, a BoundingSphere or a Ray; or anything of yours with the same members.
        public void Add(string name, object shape)
        {
            if (Member(shape, "Width") != null)
                Shape(name, "rect", new { x = Member(shape, "X"), y = Member(shape, "Y"), width = Member(shape, "Width"), height = Member(shape, "Height") });
            else if (Member(shape, "Min") != null)
                Shape(name, "box", new { min = Member(shape, "Min"), max = Member(shape, "Max") });
            else if (Member(shape, "Radius") != null && Member(shape, "Center") != null)
                Shape(name, Numbers(Member(shape, "Center")).Length == 2 ? "circle" : "sphere", new { center = Member(shape, "Center"), radius = Member(shape, "Radius") });
            else if (Member(shape, "Direction") != null)
                Shape(name, "ray", new { origin = Member(shape, "Position"), direction = Member(shape, "Direction") });
            else
                throw new ArgumentException(name + " is no rectangle, box, sphere or ray: use Shape");
        }

        public void Rect(string name, double x, double y, double width, double height)
        {
            Shape(name, "rect", new { x, y, width, height });
        }

        public void Circle(string name, double x, double y, double radius)
        {
            Shape(name, "circle", new { center = new[] { x, y }, radius });
        }

        // Any type of a scene file: Shape("ramp", "polygon", new { points = corners }).
        public void Shape(string name, string type, object fields)
        {
            shapes.Add("{" + Fields(new { name, type }) + ", " + Fields(fields) + "}");
        }

        public void Expect(string a, string b, bool hit) { expect.Add("{" + Fields(new { a, b, hit }) + "}"); }

        // It has jumped on purpose since the frame before.
        public void Teleported(string name) { teleported.Add(Json(name)); }

        // One of the game's own numbers, to be plotted.
        public void Value(string name, double value) { values.Add(Json(name) + ": " + Json(value)); }

        public void BeginFrame()
        {
            if (!hasHeader) file.Write("{\"format\": \"collision-sandbox-trace\", \"version\": 1, \"shapes\": [" + Take(shapes) + "]}\n");
            hasHeader = true;
            shapes.Clear();
        }

        // The frame is then on disk, so a crash loses nothing, and `sandbox --follow` shows it.
        public void EndFrame()
        {
            file.Write("{\"shapes\": [" + Take(shapes) + "], \"expect\": [" + Take(expect) + "], \"teleported\": [" + Take(teleported) + "], \"values\": {" + Take(values) + "}}\n");
            file.Flush();
        }

        public void Dispose()
        {
            BeginFrame();
            file.Dispose();
        }

        static string Take(List<string> parts)
        {
            string text = string.Join(", ", parts);
            parts.Clear();
            return text;
        }
    }

    // Writes the raw mouse position and your ray, with the earlier clicks if the camera has not changed since.
    // `window` and `framebuffer` have a Width and a Height, or an X and a Y. Depth runs from 0 to 1, as in XNA.
    public static void Click(string path, object view, object projection, object window, object mouse, object ray,
                             object framebuffer = null, object viewport = null, double nearDepth = 0, double farDepth = 1)
    {
        string camera = Fields(new
        {
            view, projection, window = Size(window), framebuffer = Size(framebuffer ?? window), depth_range = new[] { nearDepth, farDepth },
        });
        if (viewport != null) camera += ", " + Fields(new { viewport = Members(viewport, "X", "Y", "Width", "Height") });
        if (camera != lastCamera || samples.Count == MaxClicks) samples.Clear();
        lastCamera = camera;
        string line = Fields(new { origin = Member(ray, "Position") ?? Member(ray, "Origin"), direction = Member(ray, "Direction") });
        samples.Add("\n{" + Fields(new { click = mouse }) + ", \"ray\": {" + line + "}}");
        File.WriteAllText(path, "{" + camera + ", \"samples\": [" + string.Join(",", samples) + "]}\n");
    }

    // `answer` gets the fields of a, the motion if any, and the fields of b. It returns a bool, a number, a vector or null.
    public static void Serve(Func<double[], object> answer)
    {
        for (string line; (line = Console.ReadLine()) != null;)
        {
            object result = answer(line.Split(' ').Select(word => double.Parse(word, Invariant)).ToArray());
            Console.WriteLine(result == null ? "none" : result is IConvertible ? Json(result) : string.Join(" ", Numbers(result).Select(Json)));
            Console.Out.Flush();
        }
    }

    static object Member(object thing, string name)
    {
        var field = thing.GetType().GetField(name);
        return field != null ? field.GetValue(thing) : thing.GetType().GetProperty(name)?.GetValue(thing, null);
    }

    static object[] Members(object thing, params string[] names)
    {
        return names.Select(name => Member(thing, name)).Where(value => value != null).ToArray();
    }

    static object Size(object thing) { return Member(thing, "Width") != null ? Members(thing, "Width", "Height") : thing; }

    // Of a list, a matrix, a vector or a quaternion.
    static object[] Numbers(object thing)
    {
        if (thing is IEnumerable) return ((IEnumerable)thing).Cast<object>().ToArray();
        object[] parts = Member(thing, "M11") != null ? Members(thing, Cells) : Members(thing, "X", "Y", "Z", "W");
        if (parts.Length == 0) throw new ArgumentException(thing.GetType().Name + " is no number, vector, matrix or list");
        return parts;
    }

    static string Fields(object fields)
    {
        return string.Join(", ", fields.GetType().GetProperties().Select(field => Json(field.Name) + ": " + Json(field.GetValue(fields, null))));
    }

    static string Json(object value)
    {
        if (value == null) return "null";
        if (value is bool) return (bool)value ? "true" : "false";
        if (value is string)
            return "\"" + string.Concat(((string)value).Select(c => c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\u" + ((int)c).ToString("x4") : c.ToString())) + "\"";
        if (value is IConvertible) return Convert.ToDouble(value, Invariant).ToString("G17", Invariant);
        return "[" + string.Join(", ", Numbers(value).Select(Json)) + "]";
    }
}
