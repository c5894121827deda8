// Traces, sweeps and overlaps, in centimetres.
#pragma once

#include "DolmenScene.h"
#include "DolmenShapes.h"

namespace DolmenSimulation {

struct FSceneFilter {
    /** A bit for each object type that the query sees. */
    uint64_t ObjectTypes = ~uint64_t{0};
    /** The bit of a channel that a collider must block, and a sensor must not ignore. 0 for none. */
    uint64_t TraceChannel = 0;
    bool bSeesSensors = false;
    std::function<bool(const FObjectOwner&)> Ignores;
};

struct FSceneHit {
    /** Null for a collider that was made through the C interface. */
    FOwnerPtr Owner;
    /** Where the line or the shape's origin stopped. */
    FVec Location;
    FVec ImpactPoint;
    FVec Normal;
    /** Along a trace or sweep. Otherwise between the surfaces, and negative where they overlap. */
    double Distance = 0;
    uint32_t Material = DOLMEN_NO_MATERIAL;
    bool bStartsOverlapping = false;
    DolmenBody Body = {};
};

/** Each gives its hits nearest first: all of them if `bAll`, and otherwise at most one. */
std::vector<FSceneHit> TraceLine(FScene& Scene, const FVec& Start, const FVec& End, const FSceneFilter& Filter,
                                 bool bAll);
std::vector<FSceneHit> SweepShape(FScene& Scene, const FSharedShape& Shape, const FPose& Start, const FVec& End,
                                  const FSceneFilter& Filter, bool bAll);
/** Deepest first. */
std::vector<FSceneHit> OverlapShape(FScene& Scene, const FSharedShape& Shape, const FPose& Pose,
                                    const FSceneFilter& Filter);

} // namespace DolmenSimulation
