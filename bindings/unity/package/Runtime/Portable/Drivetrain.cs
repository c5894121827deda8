using System;

namespace Dolmen
{
    /// <summary>A vehicle's engine and gearbox. Start from <see cref="Default"/>, which suits 1,500 kg.</summary>
    [Serializable]
    public struct Drivetrain
    {
        internal const float RadiansPerRpm = MathF.PI / 30;

        private const int CurvePoints = 8;

        /// <summary>In N m at full throttle, at any number of speeds that are evenly spaced from 0 to the greatest.
        /// </summary>
        public float[] TorqueCurve;

        /// <summary>Below this the clutch slips.</summary>
        public float IdleRpm;

        /// <summary>Above this the engine gives nothing.</summary>
        public float MaxRpm;

        /// <summary>The engine's drag at its greatest speed with the throttle shut, in N m.</summary>
        public float EngineBraking;

        /// <summary>Whether the gearbox shifts by itself.</summary>
        public bool IsAutomatic;

        /// <summary>Turns of the engine for a turn of the drive shaft, in each of up to 12 forward gears.</summary>
        public float[] GearRatios;

        /// <summary>The same in reverse, as a positive number.</summary>
        public float ReverseRatio;

        /// <summary>Turns of the drive shaft for a turn of the wheels.</summary>
        public float FinalRatio;

        /// <summary>The seconds without drive during a shift.</summary>
        public float ShiftTime;

        /// <summary>The most torque that moves from a faster driven wheel to the slower ones, in N m.</summary>
        public float DifferentialLock;

        /// <summary>Whether the brakes ease off before a wheel locks.</summary>
        public bool HasAntiLock;

        /// <summary>Whether the engine eases off before a wheel spins.</summary>
        public bool HasTractionControl;

        /// <summary>A family car's.</summary>
        public static Drivetrain Default => new()
        {
            TorqueCurve = new float[] { 180, 220, 265, 290, 300, 295, 275, 235 },
            IdleRpm = 950,
            MaxRpm = 6500,
            EngineBraking = 60,
            IsAutomatic = true,
            GearRatios = new[] { 3.2f, 2, 1.4f, 1.05f, 0.82f },
            ReverseRatio = 3.2f,
            FinalRatio = 3.6f,
            ShiftTime = 0.25f,
            HasAntiLock = true,
            HasTractionControl = true,
        };

        internal readonly void Describe(ref VehicleDef def)
        {
            if (TorqueCurve is not { Length: > 0 }
                || GearRatios is not { Length: > 0 and <= (int)Library.VehicleMaxGears })
            {
                throw new ArgumentException("A drivetrain needs a torque curve, and 1 to 12 gears.");
            }
            for (int point = 0; point < CurvePoints; point++)
            {
                float place = point * (TorqueCurve.Length - 1f) / (CurvePoints - 1);
                float low = TorqueCurve[(int)place], high = TorqueCurve[(int)MathF.Ceiling(place)];
                def.SetTorqueCurve(point, low + ((high - low) * (place % 1)));
            }
            def.GearCount = (uint)GearRatios.Length;
            for (int gear = 0; gear < GearRatios.Length; gear++)
            {
                def.SetGearRatios(gear, GearRatios[gear]);
            }
            def.IdleSpeed = IdleRpm * RadiansPerRpm;
            def.MaxEngineSpeed = MaxRpm * RadiansPerRpm;
            def.EngineBraking = EngineBraking;
            def.IsAutomatic = IsAutomatic;
            def.ReverseRatio = ReverseRatio;
            def.FinalRatio = FinalRatio;
            def.ShiftTime = ShiftTime;
            def.DifferentialLock = DifferentialLock;
            def.HasAntiLock = HasAntiLock;
            def.HasTractionControl = HasTractionControl;
        }
    }
}
