// What is kept beside each of the library's objects.
#pragma once

#include "DolmenUnits.h"

#include <memory>
#include <unordered_map>
#include <vector>

namespace DolmenSimulation {

/** What an object stands for in the host, which defines this. */
struct FObjectOwner;
using FOwnerPtr = std::shared_ptr<const FObjectOwner>;

/** Unreal's collision responses, with a bit for each channel. */
struct FChannelResponses {
    uint64_t ObjectType = 1;
    uint64_t Blocks = ~uint64_t{0};
    uint64_t Overlaps = 0;

    uint64_t Heeds() const { return Blocks | Overlaps; }
};

struct FColliderRecord {
    FOwnerPtr Owner;
    DolmenBody Body = {};
    FChannelResponses Responses;
    bool bIsSensor = false;
};

/** Its poses are those of the component that it moves or follows. */
struct FBodyRecord {
    FOwnerPtr Owner;
    uint32_t Kind = DOLMEN_BODY_DYNAMIC;
    /** Where the library's body is in that component. */
    FPose Offset;
    /** In kg, or 0 to go by density. */
    double Mass = 0;
    FVec CenterOffset;
    bool bIsChassis = false;

    // A step in the background writes these.
    FPose Previous, Current;
    bool bIsMoving = false;
    bool bMovedInLastStep = false;

    // The host's thread writes these, during a step too.
    FPose Shown;
    FPose ShownLastFrame;
    bool bIsSteered = false;
};

struct FJointRecord {
    FOwnerPtr Owner;
    /** Stands in for the world, in which a frame would have only single precision. */
    DolmenBody Anchor = {};
};

/** By id. Objects that were made through the C interface have no record. */
template <typename TRecord>
class TRecordTable {
public:
    TRecord* Find(uint64_t Id) {
        const auto Found = Records.find(Id);
        return Found == Records.end() ? nullptr : &Found->second;
    }

    FOwnerPtr OwnerOf(uint64_t Id) {
        const TRecord* Record = Find(Id);
        return Record ? Record->Owner : nullptr;
    }

    TRecord& Add(uint64_t Id) { return Records[Id] = TRecord{}; }
    void Remove(uint64_t Id) { Records.erase(Id); }

private:
    std::unordered_map<uint64_t, TRecord> Records;
};

struct FSceneRecords {
    TRecordTable<FBodyRecord> Bodies;
    TRecordTable<FColliderRecord> Colliders;
    TRecordTable<FJointRecord> Joints;
    /** Their records last for one more step, which reports the end of their contacts. */
    std::vector<DolmenCollider> RemovedColliders;
};

} // namespace DolmenSimulation
