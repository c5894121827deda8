// Lets Unreal's own characters push our bodies.
#pragma once

#include "DolmenConvert.h"
#include "Simulation/DolmenScene.h"
#include "UObject/ObjectKey.h"

#include <set>

struct FHitResult;

/** A body's Chaos collision stops a character's sweep, and the character then pushes only what Chaos simulates. */
class FDolmenWalkers {
public:
    void HandleHit(Sim::FScene& Scene, USceneComponent* Struck, AActor* Mover, const FHitResult& Hit);
    void BeginFrame() { Pushed.clear(); }

private:
    /** One move may sweep into a body several times. */
    std::set<std::pair<FObjectKey, uint64_t>> Pushed;
};
