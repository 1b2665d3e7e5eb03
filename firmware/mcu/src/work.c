#include "work.h"

#include "memory.h"

rutile_mldsa_status rutile_work_check(const uint32_t *workspace, size_t workspace_bytes, size_t words)
{
    if (!workspace)
        return RUTILE_MLDSA_BAD_ARGUMENT;
    return workspace_bytes / 4 < words ? RUTILE_MLDSA_SMALL_WORKSPACE : RUTILE_MLDSA_OK;
}

void rutile_work_wipe(uint32_t *workspace, size_t workspace_bytes, size_t words)
{
    if (workspace)
        rutile_wipe_words(workspace, workspace_bytes / 4 < words ? workspace_bytes / 4 : words);
}
