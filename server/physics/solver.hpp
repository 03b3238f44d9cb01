// Bullet's contact solver, with an inner loop that the compiler can inline and vectorise. On Linux
// Bullet's own is scalar, and makes an indirect call for each row.
#pragma once

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>

namespace redoubt::physics {

// For contacts only: it ignores joints and rolling friction.
class Solver final : public btSequentialImpulseConstraintSolver {
  btScalar solveSingleIteration(int iteration, btCollisionObject** bodies, int body_count,
                                btPersistentManifold** manifolds, int manifold_count,
                                btTypedConstraint** joints, int joint_count,
                                const btContactSolverInfo& info, btIDebugDraw* drawer) override;

  float relax(btSolverConstraint& row, float least, float most);
};

}  // namespace redoubt::physics
