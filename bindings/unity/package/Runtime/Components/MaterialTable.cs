using System.Collections.Generic;

namespace Dolmen
{
    // Gives each material asset a number in a world, for as long as a collider there has it.
    internal sealed class MaterialTable
    {
        // Those below are left to scripts. The library's table is as long as its highest number.
        private const uint FirstNumber = 1000;

        private readonly Dictionary<DolmenMaterial, Entry> entries = new();
        private readonly World world;

        internal MaterialTable(World world) => this.world = world;

        // Trades one for another. Either may be null.
        internal void Swap(ref Entry held, DolmenMaterial material)
        {
            Entry next = null;
            if (material != null && !entries.TryGetValue(material, out next))
            {
                entries.Add(material, next = new Entry(world, material, FreeNumber()));
            }
            if (next != null)
            {
                next.Users++;
            }
            if (held != null && --held.Users == 0)
            {
                entries.Remove(held.Material);
                held.Close();
            }
            held = next;
        }

        private uint FreeNumber()
        {
            for (uint number = FirstNumber; ; number++)
            {
                world.GetMaterial(number, out bool isDefined);
                if (!isDefined)
                {
                    return number;
                }
            }
        }

        internal sealed class Entry
        {
            private readonly World world;
            private readonly Chore update;

            internal Entry(World world, DolmenMaterial material, uint number)
            {
                (this.world, Material, Number) = (world, material, number);
                world.SetMaterial(number, material.Describe());
                update = new Chore(Stage.World, material, Update);
                material.Changed += MarkChanged;
            }

            internal DolmenMaterial Material { get; }

            internal uint Number { get; }

            internal int Users { get; set; }

            internal void Close()
            {
                Material.Changed -= MarkChanged;
                world.SetMaterial(Number, null);
            }

            private void MarkChanged() => Lifetime.Backlog.Add(update);

            private void Update()
            {
                if (Users > 0)
                {
                    world.SetMaterial(Number, Material.Describe());
                }
            }
        }
    }
}
