// Reads a physics asset, for a mesh in the pose that it has now.
#pragma once

#include "DolmenConvert.h"
#include "Simulation/DolmenRagdoll.h"

class FDolmenCollision;
class UDolmenRagdollComponent;
class UPhysicsAsset;
class USkeletalMeshComponent;

Sim::FRagdollPlan PlanDolmenRagdoll(const UPhysicsAsset& Asset, const USkeletalMeshComponent& Mesh,
                                    UDolmenRagdollComponent& Owner, FDolmenCollision& Collision);
