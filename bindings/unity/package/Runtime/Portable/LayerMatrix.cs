using System;

namespace Dolmen
{
    // The rows of a host's table of which layers meet. Only those that are in use are read.
    internal sealed class LayerMatrix
    {
        private const int Count = 32;

        private readonly uint?[] rows = new uint?[Count];
        private readonly Func<int, int, bool> ignores;

        internal LayerMatrix(Func<int, int, bool> ignores) => this.ignores = ignores;

        // A bit for each layer that this one meets.
        internal uint Row(int layer) => rows[layer] ??= Read(layer);

        // Says whether a row has changed.
        internal bool Poll()
        {
            bool hasChanged = false;
            for (int layer = 0; layer < Count; layer++)
            {
                if (rows[layer] is uint before)
                {
                    rows[layer] = Read(layer);
                    hasChanged |= rows[layer] != before;
                }
            }
            return hasChanged;
        }

        private uint Read(int layer)
        {
            uint row = 0;
            for (int other = 0; other < Count; other++)
            {
                row |= ignores(layer, other) ? 0 : 1u << other;
            }
            return row;
        }
    }
}
