// What the engine does to its own simulated bodies, for ours: radial impulses, and the push of a walking character.
#pragma once

#include "DolmenQueries.h"

namespace DolmenSimulation {

/** It acts on each centre of mass within the radius, straight away from the origin. */
struct FRadialPush {
    FVec Origin;
    double Radius = 0;
    /** An impulse, or with `bIsForce` a force for the length of the frame. A negative one pulls. */
    double Strength = 0;
    bool bIsForce = false;
    bool bFallsOff = false;
    /** The strength is then a change of speed, or an acceleration. */
    bool bIgnoresMass = false;
};

/** Each says how many dynamic bodies it reached. */
int PushRadially(FScene& Scene, DolmenBody Body, const FRadialPush& Push);
int PushRadially(FScene& Scene, const FSceneFilter& Filter, const FRadialPush& Push);

/** A character that the host moves, and whose sweep a body has stopped. */
struct FWalkerHit {
    FVec Center;
    FVec Up = {0, 0, 1};
    /** Where it is trying to go, in cm/s. */
    FVec WantedVelocity;
    FVec ImpactPoint;
    /** It may point either way. */
    FVec Normal;
    double MaxForce = 0;
    double Seconds = 0;
};

/** Brings the point that was hit up to the walker's speed, as far as its strength goes. It only pushes sideways. */
void PushAside(FScene& Scene, DolmenBody Body, const FWalkerHit& Hit);

} // namespace DolmenSimulation
